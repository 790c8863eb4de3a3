// Landing on a link, and finding the place again after a reload or Back. A browser remembers a number of pixels, which
// means nothing until the same formulae are typeset. We remember the block at the top of the screen. See typeset.js.

history.scrollRestoration = "manual";
const openingState = history.state; // Sphinx's own script wipes it once the page has loaded.

typesetterReady.then(() => {
  const folds = [...document.querySelectorAll(".bd-article details")];

  /** Return the name under which this entry of the browser's history keeps its place. */
  function key() {
    if (!history.state?.place) history.replaceState({ ...history.state, place: `place-${Math.random()}` }, "");
    return history.state.place;
  }

  function remember() {
    const { block, top } = topPlace();
    const open = folds.map((fold) => fold.open);
    sessionStorage.setItem(key(), JSON.stringify({ index: blocks.indexOf(block), top, open }));
  }

  function land() {
    const target = document.getElementById(location.hash.slice(1));
    if (!target) return hold(topPlace());
    for (const fold of folds) if (fold.contains(target)) fold.open = true;
    const header = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);
    hold({ block: target, top: header + parseFloat(getComputedStyle(target).scrollMarginTop) });
  }

  function arrive() {
    const place = JSON.parse(sessionStorage.getItem(key()));
    if (place && blocks[place.index]) {
      folds.forEach((fold, n) => (fold.open = place.open[n]));
      hold({ block: blocks[place.index], top: place.top });
    } else land();
    remember();
  }

  history.replaceState(openingState, "");
  arrive();
  addEventListener("popstate", arrive);
  // A page that comes back whole from the browser's cache is not scrolled for us either.
  addEventListener("pageshow", (event) => event.persisted && arrive());
  for (const type of ["scrollend", "click", "pagehide"]) addEventListener(type, remember, true);
});

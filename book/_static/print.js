// Paper is white, and cannot unfold a hint or a solution. Prepare the page for it, and put it back afterwards.
addEventListener("beforeprint", () => {
  const [place, root] = [topPlace(), document.documentElement];
  const [theme, folded] = [root.dataset.theme, document.querySelectorAll("article details:not([open], .hide)")];
  root.dataset.theme = "light";
  folded.forEach((details) => (details.open = true));
  typesetAll();

  function putBack() {
    root.dataset.theme = theme;
    folded.forEach((details) => (details.open = false));
    hold(place);
  }
  addEventListener("afterprint", putBack, { once: true });
});

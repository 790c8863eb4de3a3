// The page's side of the worker in which Python runs. One worker serves all the boxes of a page.
const checker = (() => {
  const KEPT = "Your text is kept.";
  const waiting = new Map();
  let worker;
  let count = 0;
  let state = "idle"; // or "loading", "ready", "failed"

  const announce = (fraction) => dispatchEvent(new CustomEvent("prml-loading", { detail: fraction }));

  function obstacle() {
    if (location.protocol === "file:") {
      return `A browser will not run the checker from a file. Run “make serve” and open the address that it prints, or use JupyterLab. ${KEPT}`;
    }
    if (!RUNTIME) return `This copy of the book was built without the checker. Run “make book”, or use JupyterLab. ${KEPT}`;
  }

  function stop(reason, next = "idle") {
    worker?.terminate();
    [worker, state] = [undefined, next];
    for (const { reject } of waiting.values()) reject(new Error(reason));
    waiting.clear();
  }

  function fail() {
    const loading = `The checker could not be loaded. Look at your connection and press Check again, or reload the page. ${KEPT}`;
    const running = `The checker stopped on this text. Try shorter lines. ${KEPT}`;
    state === "loading" ? stop(loading, "failed") : stop(running);
  }

  function receive({ data }) {
    if ("loaded" in data) {
      if (data.ready) state = "ready";
      return announce(data.loaded);
    }
    if (data.failed) {
      if (data.failed === "fetch") state = "loading";
      return fail();
    }
    waiting.get(data.id).resolve(data.reply);
    waiting.delete(data.id);
  }

  // Resolve to the reply of a marker's method, or with no marker, as soon as Python is ready.
  function ask(marker, action, parameters) {
    if (obstacle()) return Promise.reject(new Error(obstacle()));
    if (!worker) {
      state = "loading";
      worker = new Worker(new URL(`worker.js?${new URLSearchParams(RUNTIME)}`, FOLDER), { type: "module" });
      Object.assign(worker, { onmessage: receive, onerror: fail });
    }
    worker.postMessage({ id: ++count, marker, action, parameters });
    if (state === "loading") announce(0);
    return new Promise((resolve, reject) => waiting.set(count, { resolve, reject }));
  }

  return { ask, cancel: () => stop(`Cancelled. ${KEPT}`), state: () => state };
})();

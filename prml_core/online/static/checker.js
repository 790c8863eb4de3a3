// The page's side of the worker in which Python runs. One worker serves all the boxes of a page.
const checker = (() => {
  const KEPT = "Your text is kept.";
  const FAILURES = {
    load: `The checker could not be loaded. Press Check to try again, or reload the page. ${KEPT}`,
    run: `The checker stopped on this text. Try shorter lines. ${KEPT}`,
  };
  const waiting = new Map();
  let worker;
  let count = 0;
  let state = "idle"; // or "loading", "ready", "failed"

  const announce = (fraction) => dispatchEvent(new CustomEvent("prml-loading", { detail: fraction }));

  function obstacle() {
    const orElse = `or use JupyterLab. ${KEPT}`;
    if (!RUNTIME) return `This copy of the book was built without the checker. Run “make book”, ${orElse}`;
    if (location.protocol === "file:") return `The checker cannot start from a file. Run “make serve”, ${orElse}`;
  }

  function stop(reason, next = "idle") {
    if (worker) Object.assign(worker, { onmessage: null, onerror: null }).terminate();
    [worker, state] = [undefined, next];
    for (const { reject } of waiting.values()) reject(new Error(reason));
    waiting.clear();
  }

  function receive({ data }) {
    if ("loaded" in data) {
      if (data.ready) state = "ready";
      return announce(data.loaded);
    }
    if (data.failed && !data.alive) return stop(FAILURES[data.failed], "failed");
    const { resolve, reject } = waiting.get(data.id);
    waiting.delete(data.id);
    data.failed ? reject(new Error(FAILURES[data.failed])) : resolve(data.reply);
  }

  // Resolve to the reply of a marker's method, or with no marker, as soon as Python is ready.
  function ask(marker, action, parameters) {
    if (obstacle()) return Promise.reject(new Error(obstacle()));
    if (!worker) {
      state = "loading";
      worker = new Worker(new URL(`worker.js?${new URLSearchParams(RUNTIME)}`, FOLDER), { type: "module" });
      worker.onmessage = receive;
      worker.onerror = () => stop(FAILURES.load, "failed");
    }
    worker.postMessage({ id: ++count, marker, action, parameters });
    if (state === "loading") announce(0);
    return new Promise((resolve, reject) => waiting.set(count, { resolve, reject }));
  }

  return { ask, cancel: () => stop(`Cancelled. ${KEPT}`), state: () => state };
})();

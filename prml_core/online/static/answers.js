// What a reader has typed, kept in this browser. book/reference/online.md describes the format.
const answers = (() => {
  const FORMAT = "prml-answers";
  const VERSION = 1;
  const PREFIX = `${FORMAT}/${VERSION}/`;

  const isAnswer = (answer) => typeof answer?.text === "string" && typeof (answer.solution ?? "") === "string";
  const changed = () => dispatchEvent(new Event("prml-answers"));

  // A browser may refuse its storage altogether, and then there are no answers.
  function all() {
    const found = {};
    try {
      for (const name of Object.keys(localStorage)) {
        const key = name.slice(PREFIX.length);
        if (name.startsWith(PREFIX) && get(key)) found[key] = get(key);
      }
    } catch {}
    return found;
  }

  function get(key) {
    try {
      const answer = JSON.parse(localStorage.getItem(PREFIX + key));
      return isAnswer(answer) ? answer : undefined;
    } catch {}
  }

  // Return whether it could be kept.
  function save(key, changes) {
    try {
      localStorage.setItem(PREFIX + key, JSON.stringify({ ...get(key), ...changes }));
    } catch {
      return false;
    }
    if (changes.solution) changed();
    return true;
  }

  function clear(keys = Object.keys(all())) {
    for (const key of keys) if (get(key)) localStorage.removeItem(PREFIX + key);
    changed();
  }

  const download = () => JSON.stringify({ format: FORMAT, version: VERSION, answers: all() }, null, 1);

  // Add the answers of a download, and return how many were new. No text or solution here is overwritten.
  function load(json) {
    let file;
    try {
      file = JSON.parse(json);
    } catch {}
    if (file?.format === FORMAT && file.version > VERSION) throw new Error("That file is from a later edition.");
    if (file?.format !== FORMAT || !Object.values(file.answers ?? [null]).every(isAnswer)) {
      throw new Error("That is not a file of answers from this book.");
    }
    let added = 0;
    for (const [key, { text, solution, suffix }] of Object.entries(file.answers)) {
      const own = get(key);
      const merged = { ...(own?.text ? own : { text, suffix }), solution: own?.solution ?? solution };
      if (merged.text === own?.text && merged.solution === own.solution) continue;
      if (!save(key, merged)) throw new Error("This browser cannot keep them all.");
      added += 1;
    }
    changed();
    return added;
  }

  return { all, get, save, clear, download, load };
})();

// One box: it keeps the reader's text, sends it to the checker, and shows the HTML that Python replies with.
class Box {
  static PAUSE_MILLISECONDS = 200; // in typing, before a preview
  static MAX_FILE_BYTES = 100e6; // the limit of `prml-check`, applied before the file is read

  constructor(root) {
    const find = (selector) => root.querySelector(selector);
    this.root = root;
    this.key = root.dataset.key;
    this.marker = new URL(root.dataset.marker, location).href;
    this.field = find(".prml-text");
    this.section = find("[name=section]");
    this.status = find("[role=status]");
    this.progress = find("progress");
    this.cancel = find("[name=stop]");
    this.preview = find(".prml-preview");
    this.verdicts = find(".prml-verdicts");
    this.turn = 0; // a reply to an earlier turn is dropped
    this.waits = 0; // requests that are not yet answered
    this.checks = 0; // those of them that Check made

    this.restore();
    if (this.field.value) this.fit();
    this.field.addEventListener("focus", () => this.touch(), { once: true });
    this.field.addEventListener("input", () => this.edit());
    this.field.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey || this.field.type === "text")) this.check();
    });
    find("[type=file]")?.addEventListener("change", (event) => this.open(event.target));
    // Each button is named after the method that it calls.
    root.addEventListener("click", ({ target }) => {
      const button = target.closest("button");
      if (button) this[button.name](button.value);
    });
    addEventListener("prml-loading", ({ detail }) => this.waits && this.showLoading(detail));
  }

  restore() {
    const answer = answers.get(this.key);
    if (!answer) return;
    this.field.value = answer.text;
    this.suffix = answer.suffix;
    if (answer.solution === answer.text) this.verdicts.innerHTML = '<p data-status="solved">✓ Solved.</p>';
    else if (answer.solution) this.status.textContent = "You have solved this before, with other text.";
  }

  touch() {
    this.root.querySelector(".prml-symbols")?.setAttribute("open", "");
    this.fit();
    if (checker.state() !== "ready") this.ask();
  }

  fit() {
    if (this.field.type !== "textarea" || !this.field.offsetParent) return;
    const [page, inside] = [scrollY, this.field.scrollTop];
    this.field.style.height = "auto";
    this.field.style.height = `${this.field.scrollHeight + 2}px`;
    this.field.scrollTop = inside;
    scrollTo({ top: page, behavior: "instant" });
  }

  keep(changes) {
    if (!answers.save(this.key, { text: this.field.value, suffix: this.suffix, ...changes })) {
      this.status.textContent = "This browser cannot keep your text, so copy it before you leave.";
    }
  }

  edit() {
    this.turn += 1;
    this.verdicts.querySelector("[data-status=solved]")?.remove();
    const isStale = this.verdicts.hasChildNodes();
    if (checker.state() === "ready") this.status.textContent = isStale ? "Changed since the last check." : "";
    this.fit();
    this.keep();
    clearTimeout(this.pause);
    if (!this.preview || checker.state() === "failed") return;
    this.pause = setTimeout(() => this.showPreview(), Box.PAUSE_MILLISECONDS);
  }

  // Return Python's reply, unless it failed or the reader has moved on.
  async ask(action, parameters) {
    const turn = this.turn;
    this.waits += 1;
    try {
      const reply = await checker.ask(action && this.marker, action, parameters);
      return turn === this.turn ? reply : undefined;
    } catch (error) {
      this.status.textContent = error.message;
    } finally {
      this.waits -= 1;
      this.progress.hidden = true;
    }
  }

  showLoading(fraction) {
    const isReady = checker.state() === "ready";
    const words = fraction < 1 ? "Fetching the checker, which your browser then keeps…" : "Starting the checker…";
    const message = !isReady ? words : this.checks ? "Checking…" : "";
    if (this.status.textContent !== message) this.status.textContent = message;
    this.progress.hidden = isReady;
    fraction < 1 ? (this.progress.value = fraction) : this.progress.removeAttribute("value");
  }

  async showPreview() {
    const { value, selectionEnd } = this.field;
    const throughThisLine = value.slice(0, `${value}\n`.indexOf("\n", selectionEnd));
    const reply = await this.ask("preview", { text: throughThisLine });
    if (reply) await fill(this.preview, reply.html);
  }

  async judge(action, parameters) {
    clearTimeout(this.pause);
    this.turn += 1;
    this.checks += 1;
    this.status.textContent = "Checking…";
    this.cancel.hidden = false;
    const options = this.section && { section: this.section.value, suffix: this.suffix ?? "" };
    const reply = await this.ask(action, { ...options, ...parameters });
    this.checks -= 1;
    if (document.activeElement === this.cancel && !this.checks) this.cancel.parentElement.firstChild.focus();
    this.cancel.hidden = !this.checks;
    if (!reply) return;
    this.status.textContent = reply.summary;
    if (reply.solved) this.keep({ solution: this.field.value });
    this.preview?.replaceChildren();
    await fill(this.verdicts, reply.html);
    return reply;
  }

  async check() {
    await this.judge("check", { text: this.field.value });
    this.linkLines();
  }

  async open(input) {
    const [file] = input.files;
    if (!file) return;
    if (file.size > Box.MAX_FILE_BYTES) return void (this.status.textContent = "That file is larger than 100 MB.");
    const suffix = file.name.match(/\.\w{1,10}$/)?.[0] ?? "";
    const content = new Uint8Array(await file.arrayBuffer());
    input.value = ""; // so that the same file can be opened again, once it is mended
    const reply = await this.judge("open", { content, suffix });
    if (reply) this.status.textContent = `${file.name}: ${reply.summary}`;
    if (typeof reply?.text !== "string") return;
    [this.field.value, this.suffix] = [reply.text, suffix];
    this.fit();
    this.keep();
    this.linkLines();
  }

  // Let the heading of each finding lead to its line in the box.
  linkLines() {
    for (const place of this.verdicts.querySelectorAll("div[data-line]")) {
      const button = Object.assign(document.createElement("button"), { type: "button", name: "select" });
      Object.assign(button, { value: place.dataset.line, className: place.className, textContent: place.textContent });
      place.replaceWith(button);
    }
  }

  select(number) {
    const lines = this.field.value.split("\n");
    const through = lines.slice(0, number).join("\n");
    // A browser scrolls to the caret when a field gains the focus, but not to a selection.
    this.field.setSelectionRange(through.length, through.length);
    this.field.focus();
    this.field.setSelectionRange(through.lastIndexOf("\n") + 1, through.length);
  }

  insert(latex) {
    this.field.setRangeText(`${latex} `, this.field.selectionStart, this.field.selectionEnd, "end");
    this.field.focus();
    this.edit();
  }

  reset() {
    [this.field.value, this.suffix] = [this.field.defaultValue, undefined];
    this.turn += 1;
    for (const part of [this.status, this.preview, this.verdicts]) part?.replaceChildren();
    this.fit();
    answers.clear([this.key]);
  }

  stop() {
    checker.cancel();
  }
}

const mathjaxReady = new Promise((resolve) => addEventListener("load", resolve)).then(() => MathJax.startup.promise);

// The HTML is Python's, which escapes all that a reader typed, and typesets only what it has read and printed again.
async function fill(element, html) {
  await mathjaxReady;
  MathJax.typesetClear([element]);
  element.innerHTML = html;
  typesetOpened(element);
}

// A folded group of proved steps may hold thousands of formulae, so each is typeset when it nears the screen.
const nearScreen = new IntersectionObserver(
  (entries) => {
    const panels = entries.filter((entry) => entry.isIntersecting).map((entry) => entry.target);
    for (const panel of panels) nearScreen.unobserve(panel);
    if (panels.length) MathJax.typeset(panels);
  },
  { rootMargin: "300px" },
);

function typesetOpened(element) {
  const panels = [...element.querySelectorAll(".prml-panel")];
  for (const panel of panels) if (panel.closest(".prml-report")) nearScreen.observe(panel);
  MathJax.typeset(panels.filter((panel) => !panel.closest(".prml-report")));
}

// Put a button under a derivation, which opens the box that waits in the template before it.
function invite(template) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "prml-invitation" });
  button.textContent = template.dataset.invitation;
  button.ariaExpanded = "false";
  let panel = template;
  while (!panel.matches(".prml-panel")) panel = panel.nextElementSibling;
  panel.after(button);

  let root;
  const toggle = () => {
    if (root) root.hidden = !root.hidden;
    else {
      button.after((root = document.importNode(template.content.firstChild, true)));
      new Box(root);
      mathjaxReady.then(() => MathJax.typeset([root]));
    }
    button.ariaExpanded = String(!root.hidden);
  };
  button.addEventListener("click", () => {
    toggle();
    root.querySelector("textarea").focus({ preventScroll: true });
  });
  if (template.closest(".tag_open-box")) {
    toggle();
    button.remove();
  }
}

for (const root of document.querySelectorAll(".prml-box")) new Box(root);
document.querySelectorAll("template[data-invitation]").forEach(invite);

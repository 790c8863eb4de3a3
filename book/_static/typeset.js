// A page has up to two thousand formulae, so each is typeset only as it nears the screen. That changes its size, and so
// it is done around something that is held still.

const NEAR = 300; // pixels from the screen, at which a formula starts a batch
const BATCH = 400; // pixels from the screen, within which a batch takes every formula
const BLOCKS = "h1, h2, h3, p, li, tr, dt, pre, summary, figure, div.math, .prml-panel, .prml-row, .prml-player";

const waiting = new Map(); // each formula that is not yet typeset, and its LaTeX
const nearing = new IntersectionObserver((changes) => changes.some((x) => x.isIntersecting) && hold(topPlace()), {
  rootMargin: `${NEAR}px 0px`,
});
let blocks = [];

const topOf = (element) => element.getBoundingClientRect().top;

/** Return the first block that begins below the site's header, and how far down the screen it is. */
function topPlace() {
  const header = parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);
  const block = blocks.find((x) => topOf(x) >= header - 1 && x.checkVisibility()) ?? blocks[0];
  return { block, top: topOf(block) };
}

/** Typeset the formulae around the screen, while keeping a block at a height. */
function hold({ block, top }) {
  const isNear = (formula) => Math.abs(topOf(formula) - innerHeight / 2) < innerHeight / 2 + BATCH;
  for (;;) {
    // Even a scroll by nothing would stop one that the reader has begun.
    if (Math.abs(topOf(block) - top) >= 1) scrollBy(0, topOf(block) - top);
    const batch = [...waiting.keys()].filter((formula) => formula.checkVisibility() && isNear(formula));
    if (batch.length === 0) return;
    typeset(batch);
  }
}

function typeset(formulae) {
  for (const formula of formulae) {
    formula.textContent = waiting.get(formula);
    waiting.delete(formula);
    nearing.unobserve(formula);
  }
  MathJax.typeset(formulae);
}

const typesetAll = () => typeset([...waiting.keys()]);

function typesetWhenNear() {
  for (const formula of document.querySelectorAll(".math:not(:has(mjx-container))")) {
    waiting.set(formula, formula.textContent);
    formula.replaceChildren();
    nearing.observe(formula);
  }
}

const typesetterReady = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve))
  .then(() => MathJax.startup.promise)
  .then(() => {
    // MathJax's blank font sets the height of every formula, so nothing can be measured until it has come.
    MathJax.typeset([]);
    return document.fonts.load("1em MJXZERO").catch(console.warn);
  })
  .then(() => {
    blocks = [...document.querySelectorAll(`.bd-article :is(${BLOCKS})`)];
    typesetWhenNear();
  });

// The search. It looks through PLACES, which the build writes: numbered results, pages and headings, in the book's
// order. In their text, a formula's LaTeX stands between ⟦ and ⟧.

const LIMIT = 40;
const NUMBER = /(?<![\p{L}\d.])(?:\d+|[A-E])(?:\.\d+)+[a-z]?|(?<=(?:chapter|appendix|section|§) ?)(?:\d+|[A-E])\b/iu;
const KINDS = { exercise: /\b(ex|problem)/i, equation: /\beq|\(/i, page: /\b(sec|ch|app)|§/i };
const WEIGHTS = { page: 4, equation: 3, heading: 2, exercise: 1 }; // of a match in the title of each kind of place
const GREEK = { α: "alpha", β: "beta", γ: "gamma", λ: "lambda", μ: "mu", ξ: "xi", π: "pi", σ: "sigma", ω: "omega" };

const stemmer = new Stemmer();
const stem = (word) => stemmer.stemWord(GREEK[word] ?? word);
const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\d_]+/gu) ?? [];
const termsOf = (text) => wordsOf(text).filter((word) => !stopwords.includes(word)).map(stem);
const begins = (term, wanted) => term === wanted || (wanted.length > 2 && term.startsWith(wanted));
const count = (wanted, terms) => wanted.filter((x) => terms.some((term) => begins(term, x))).length;

/** Return the equations, exercises and pages that have a number, those of the kind that the query names first. */
function byNumber(query) {
  const number = query.replace(/^([a-z]{2,})\.?(?=\d)/i, "$1 ").match(NUMBER)?.[0].toLowerCase();
  if (!number) return [];
  const isWithin = (section) => `${section.toLowerCase()}.`.startsWith(`${number}.`);
  const found = PLACES.filter((place) => place.number?.toLowerCase() === number || place.sections?.some(isWithin));
  const asked = Object.keys(KINDS).find((kind) => KINDS[kind].test(query));
  const order = (place) => [asked, "equation", "page", "exercise"].indexOf(place.kind);
  const isAside = (place) => place.kind === "page" && !isWithin(place.sections[0]);
  return found.sort((a, b) => order(a) - order(b) || isAside(a) - isAside(b));
}

/** Return the places that hold every term. A title counts for more than text, and a lesson for more than the manual. */
function byWords(wanted) {
  function score(place) {
    const [title, text] = [termsOf(place.title.replace(/^\(.*?\)/, "")), termsOf(place.sentences.join(" "))];
    const inTitle = count(wanted, title);
    if (count(wanted, [...title, ...text, ...(inTitle ? termsOf(place.page) : [])]) < wanted.length) return 0;
    const uses = text.filter((term) => wanted.some((x) => begins(term, x))).length;
    const likeness = inTitle && (inTitle / wanted.length) ** 2 * (1 + inTitle / Math.max(title.length, inTitle));
    return (WEIGHTS[place.kind] * likeness + uses / (uses + 5) / 2) * (place.taught ? 1 : 0.5);
  }
  const scores = new Map(PLACES.map((place) => [place, wanted.length && score(place)]));
  return PLACES.filter((place) => scores.get(place) > 0).sort((a, b) => scores.get(b) - scores.get(a));
}

function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

/** Return a text as nodes, with its formulae ready to typeset and the wanted words marked. */
function shown(text, wanted) {
  const marked = (word) => (count(wanted, termsOf(word)) ? element("mark", {}, word) : word);
  return text
    .split(/⟦(.*?)⟧/)
    .flatMap((piece, n) =>
      n % 2 ? element("span", { className: "math" }, `\\(${piece}\\)`) : piece.split(/([\p{L}\d_]+)/u).map(marked),
    );
}

function listed(place, wanted) {
  const matches = (sentence) => count(wanted, termsOf(sentence));
  const sentence = place.sentences.reduce((best, x) => (matches(x) > matches(best) ? x : best), place.sentences[0]);
  const excerpt = element("div", { className: "prml-statement", innerHTML: place.statement ?? "" });
  excerpt.append(...shown(sentence ?? "", wanted));
  const href = place.anchor ? `${place.address}#${place.anchor}` : place.address;
  const where = place.kind === "page" ? place.sections.join(", ") : place.page;
  const link = element("a", { href }, ...shown(place.title, []));
  return element("li", {}, link, element("small", {}, ...shown(where, [])), excerpt);
}

addEventListener("DOMContentLoaded", () => {
  const query = new URLSearchParams(location.search).get("q")?.trim();
  if (!query) return;
  document.querySelectorAll("input[name=q]").forEach((input) => (input.value = query));
  const [numbered, wanted] = [byNumber(query), termsOf(query)];
  // The digits of a number that the book lacks would match anything, so the number is looked for whole.
  const [number] = query.match(NUMBER) ?? [];
  const mentions = (place) => !number || [place.title, ...place.sentences].some((text) => text.includes(number));
  const found = numbered.length ? numbered : byWords(wanted).filter(mentions);

  const status = found.length > LIMIT ? `The best ${LIMIT} of ${found.length} places.` : `Places found: ${found.length}.`;
  const advice = "Nothing was found. Try fewer words, or a number such as 7.94, ex 13.15 or 7.2.2.";
  const items = found.slice(0, LIMIT).map((place) => listed(place, numbered.length ? [] : wanted));
  const results = document.getElementById("search-results");
  results.append(element("p", { role: "status" }, found.length ? status : advice), element("ol", {}, ...items));
});

// What is solved: a count beside each page and part in the sidebar, and the reader's desk on the page of the manual.
const SITE = new URL("../../", FOLDER);
const desk = document.querySelector("[data-answers]");
let exercises; // for each page, the keys of its exercises

const pageOf = (link) => decodeURI(link.pathname).slice(decodeURI(SITE.pathname).length).replace(/\.html$/, "");

function showCount(element, keys, solved) {
  element.querySelector(":scope > .prml-count")?.remove();
  const done = keys.filter((key) => solved.has(key)).length;
  if (!done) return done;
  const count = Object.assign(document.createElement("span"), { className: "prml-count" });
  count.innerHTML = `${done}/${keys.length}<span class="visually-hidden"> solved</span>`;
  element.append(count);
  return done;
}

async function showProgress() {
  const kept = answers.all();
  const solved = new Set(Object.keys(kept).filter((key) => kept[key].solution));
  if (location.protocol === "file:" || !(solved.size || exercises || desk)) return;
  try {
    exercises ??= await (await fetch(new URL("exercises.json", FOLDER))).json();
  } catch {
    return; // the counts can wait for a connection
  }
  const parts = [];
  for (const caption of document.querySelectorAll(".bd-links .caption")) {
    const links = [...(caption.closest("li") ?? caption.nextElementSibling).querySelectorAll("a.reference")];
    for (const link of links) showCount(link, exercises[pageOf(link)] ?? [], solved);
    const keys = links.flatMap((link) => exercises[pageOf(link)] ?? []);
    const done = showCount(caption, keys, solved);
    const words = `${caption.querySelector(".caption-text").textContent}: ${done} of ${keys.length} solved`;
    if (keys.length) parts.push(Object.assign(document.createElement("li"), { textContent: words }));
  }
  desk?.querySelector("ul").replaceChildren(...parts);
}

function furnish(desk) {
  desk.className = "prml-box";
  desk.innerHTML = `<ul></ul>
    <div class="prml-bar">
      <button type="button">Download my answers</button><button type="button">Clear my answers</button>
    </div>
    <div class="prml-options"><label>Load answers from a download <input type="file" accept=".json"></label></div>
    <p role="status"></p>`;
  const [download, clear, load] = desk.querySelectorAll("button, input");
  const say = (words) => (desk.querySelector("[role=status]").textContent = words);
  download.addEventListener("click", () => {
    const href = URL.createObjectURL(new Blob([answers.download()], { type: "application/json" }));
    Object.assign(document.createElement("a"), { href, download: "prml-answers.json" }).click();
  });
  clear.addEventListener("click", () => {
    if (!confirm("Delete all that you have typed into this book, in this browser?")) return;
    answers.clear();
    say("Cleared.");
  });
  load.addEventListener("change", async () => {
    try {
      say(`Answers added: ${answers.load(await load.files[0].text())}.`);
    } catch (error) {
      say(error.message);
    }
    load.value = "";
  });
}

if (desk) furnish(desk);
addEventListener("prml-answers", showProgress);
showProgress();

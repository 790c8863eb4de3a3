((root) => {
  const groups = [...root.querySelectorAll(".prml-presets [role=group]")];
  const images = root.querySelectorAll(".prml-panels > svg");
  const button = root.querySelector(".prml-transport button");
  const slider = root.querySelector(".prml-transport input");
  const caption = root.querySelector(".prml-transport p");

  const bytes = Uint8Array.from(atob(root.dataset.films), (character) => character.charCodeAt(0));
  const films = new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
  let timer = null;

  const pressed = (group) => [...group.querySelectorAll("button")].findIndex((b) => b.matches("[aria-pressed=true]"));
  const chosenFilm = async () => (await films)[groups.map(pressed).join()];
  const atEnd = () => slider.value === slider.max;

  async function show() {
    const { panels, captions } = await chosenFilm();
    panels.forEach((panel, i) => (images[i].lastChild.innerHTML = panel.frames[slider.value]));
    caption.textContent = captions[slider.value];
    slider.setAttribute("aria-valuetext", caption.textContent);
  }

  // A reader at the end stays at the end, to compare the two answers.
  async function choose(group, choice) {
    for (const option of group.querySelectorAll("button")) option.setAttribute("aria-pressed", option === choice);
    const { panels, captions } = await chosenFilm();
    const wasAtEnd = atEnd();
    slider.max = captions.length - 1;
    if (wasAtEnd) slider.value = slider.max;
    panels.forEach((panel, i) => {
      images[i].firstChild.innerHTML = panel.background;
      images[i].setAttribute("aria-label", panel.alt);
    });
    await show();
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    button.textContent = "Play";
  }

  function play() {
    if (atEnd()) slider.value = 0;
    show();
    button.textContent = "Pause";
    timer = setInterval(() => {
      slider.stepUp();
      show();
      if (atEnd()) pause();
    }, root.dataset.interval);
  }

  button.addEventListener("click", () => (timer === null ? play() : pause()));
  slider.addEventListener("input", () => {
    pause();
    show();
  });
  for (const group of groups) {
    for (const choice of group.querySelectorAll("button")) {
      choice.addEventListener("click", () => choose(group, choice));
    }
  }
})(document.currentScript.parentElement);

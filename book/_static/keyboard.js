// What a keyboard or a narrow screen needs: a short way to the animation, and a sign and a stop on whatever scrolls.

addEventListener("DOMContentLoaded", () => {
  const play = document.querySelector(".prml-transport button");
  if (play) {
    const link = Object.assign(document.createElement("a"), { href: "#", textContent: "Skip to the animation" });
    link.addEventListener("click", (event) => {
      event.preventDefault();
      hold({ block: play, top: innerHeight / 5 });
      play.focus();
    });
    document.getElementById("pst-skip-link").append(link);
  }

  function mark(box) {
    const scrolls = box.scrollWidth > box.clientWidth + 2;
    box.classList.toggle("prml-more", scrolls && box.scrollLeft < 1);
    if (scrolls) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
  }

  const resizing = new ResizeObserver((changes) => changes.forEach((change) => mark(change.target)));
  const boxes = "pre, div.math, .pst-scrollable-table-container, .prml-line, .prml-note, .prml-statement";
  for (const box of document.querySelectorAll(`.bd-article :is(${boxes})`)) {
    resizing.observe(box);
    box.addEventListener("scroll", () => mark(box));
  }
});

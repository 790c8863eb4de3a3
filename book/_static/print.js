// Paper cannot unfold a hint or a solution, so open them for printing and close them again afterwards.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("article details:not([open], .hide)");
  folded.forEach((details) => (details.open = true));
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
});

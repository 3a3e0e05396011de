// The sample fight's tips, one at a time. This browser remembers how many it has seen.

export function wireHints() {
  const box = document.getElementById("hints");
  if (!box) return;
  const hints = [...box.querySelectorAll("[data-hint]")];
  const seen = () => Number(localStorage.getItem("hints"));
  function show() {
    box.hidden = seen() >= hints.length;
    box.querySelector("[data-count]").textContent = `${seen() + 1} of ${hints.length}`;
    hints.forEach((hint, position) => (hint.hidden = position !== seen()));
  }
  box.addEventListener("click", ({ target }) => {
    if (!target.dataset.hints) return;
    localStorage.setItem("hints", target.dataset.hints === "next" ? seen() + 1 : hints.length);
    show();
  });
  show();
}

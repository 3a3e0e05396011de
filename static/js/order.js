// Opening a folded group by hand. A morph leaves `open` alone, and not the button's state.

function showFolds() {
  for (const head of document.querySelectorAll("[data-unfold]")) head.setAttribute("aria-expanded", head.parentElement.hasAttribute("open"));
}

export function wireFolds() {
  document.addEventListener("click", ({ target }) => {
    target.closest("[data-unfold]")?.parentElement.toggleAttribute("open");
    showFolds();
  });
  document.addEventListener("drawn", showFolds);
}

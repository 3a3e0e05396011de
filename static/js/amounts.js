// Typed numbers that are no dice: an amount to deal or heal, and one that a prompt asks for.

import { enqueue } from "./requests.js";

// Keys that were pressed before the box was drawn belong to it too.
export const numberBox = () => document.querySelector(".amount input:focus, .number input:focus") ?? (document.querySelector("#panel .entry") ? null : document.querySelector("#panel .number input"));

export function goToAmount() {
  const box = document.querySelector("#details .amount input");
  if (!box) return;
  document.dispatchEvent(new Event("card-wanted"));
  box.focus();
}

export function wireAmounts(onSent) {
  document.addEventListener("click", ({ target }) => target.closest("[data-to-amount]") && enqueue(goToAmount));
  // Once htmx has read it, so that a second Enter has nothing to send and the next key is for the fight again.
  document.addEventListener("submit", ({ target }) => {
    if (!target.matches(".amount, .number")) return;
    onSent();
    target.reset();
    if (target.contains(document.activeElement)) document.activeElement.blur();
  });
  document.addEventListener("keydown", ({ key, target }) => key === "Escape" && target.matches(".amount input, .number input") && target.blur());
}

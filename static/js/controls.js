// What the controls need beyond their hx- attributes: focus, and agreeing with the server after a morph.

import { onNewTurn } from "./board.js";

// The order and the map are the same for a whole audience, while the target is this screen's own.
function markTargets() {
  const { targets, selected = "" } = document.getElementById("panel").dataset;
  for (const element of document.querySelectorAll("[data-combatant]")) {
    element.toggleAttribute("data-targeted", targets.split(" ").includes(element.dataset.combatant));
    element.toggleAttribute("data-picked", selected.split(" ").includes(element.dataset.combatant));
  }
}

// A morph leaves a menu or a box as the user last had it.
function resetFields() {
  for (const menu of document.querySelectorAll("select[data-value]")) menu.value = menu.dataset.value;
  for (const box of document.querySelectorAll('input[name^="command."]:not(:focus, .amount *)')) box.value = box.defaultValue;
}

// A closed menu takes each arrow or letter as a choice. One that sends a command opens instead, and waits for Enter.
function openInsteadOfChoosing(event) {
  const { target, key, altKey, ctrlKey, metaKey } = event;
  // Digits type dice wherever the focus is.
  const chooses = /^(Arrow|Page|Home|End|[^\s\d]$)/.test(key) && !(altKey || ctrlKey || metaKey);
  if (!chooses || !target.matches('select[name^="command."]') || !target.showPicker) return;
  event.preventDefault();
  target.showPicker();
}

export function wireControls() {
  document.addEventListener("keydown", openInsteadOfChoosing);
  let pointing = false;
  document.addEventListener("pointerdown", () => (pointing = true));
  document.addEventListener("keydown", () => (pointing = false));
  // After using the mouse, Enter should roll and not press the same thing again.
  document.addEventListener("change", ({ target }) => pointing && target.closest("#panel") && target.blur());
  document.addEventListener("click", ({ target, detail }) => {
    if (detail && !target.closest("dialog")) target.closest("button")?.blur();
    const flag = target.closest("[data-toggle]")?.dataset.toggle;
    if (flag && document.documentElement.toggleAttribute(`data-${flag}`)) document.querySelector(".setup .tray")?.scrollIntoView({ block: "nearest" });
  });
  // What More has opened lies over the map.
  onNewTurn(() => document.documentElement.removeAttribute("data-unfolded"));
  document.addEventListener("drawn", markTargets);
  document.addEventListener("drawn", resetFields);
}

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

// Turns a press on a control into a request. The server wrote each control's order; nothing here knows a rule.

import { enqueue, redraft, send } from "./exchange.js";

const DOUBLE_TAP_MS = 350;

export function requestFrom(control, order) {
  const request = JSON.parse(order);
  const turn = control.closest("[data-turn]")?.dataset.turn;
  return turn ? { ...request, turn } : request;
}

// Reads the control now, and returns the job that carries it out.
export function jobFor(control) {
  const { order, draft, roll, prompt = "", chosen } = control.dataset;
  if (draft) return () => redraft(JSON.parse(draft));
  if (!order) return () => {};
  const request = requestFrom(control, order);
  if (roll) request.reply = { prompt, roll };
  if (chosen !== undefined) {
    const ticked = [...control.closest("[data-choice]").querySelectorAll(":checked")].map((box) => box.value);
    request.reply = { prompt, chosen: chosen ? [chosen] : ticked };
  }
  return () => send(request);
}

export function wireControls() {
  let lastTap = {};

  // The server is quick enough for the second half of a double click to find a fresh button under it.
  function isSecondHalf(event, control) {
    const repeated = event.pointerType === "touch" && lastTap.control === control && event.timeStamp - lastTap.at < DOUBLE_TAP_MS;
    lastTap = { control, at: event.timeStamp };
    return event.detail === 2 || repeated;
  }

  document.addEventListener("click", (event) => {
    const control = event.target.closest("[data-order], [data-draft]");
    // After a mouse click, Enter should roll and not press the same thing again.
    if (event.detail && !event.target.closest("dialog")) event.target.closest("button")?.blur();
    if (!control || (control.dataset.order && isSecondHalf(event, control))) return;
    // A control with an id keeps its meaning, so it is read when its turn comes and includes what went just before.
    enqueue(control.id ? () => control.isConnected && jobFor(control)() : jobFor(control));
  });

  let pointing = false;
  document.addEventListener("pointerdown", () => (pointing = true));
  document.addEventListener("keydown", () => (pointing = false));
  document.addEventListener("change", ({ target }) => {
    const { field, fills } = target.dataset;
    const { value } = target;
    if (fills && value) {
      const { command } = JSON.parse(fills);
      enqueue(() => send({ command: { ...command, [field]: value } }));
    } else if (field && !fills) enqueue(() => redraft({ [field]: value }));
    if (pointing && target.closest("#panel")) target.blur();
  });

  // A morph leaves a menu as the user last had it.
  document.addEventListener("drawn", () => {
    for (const menu of document.querySelectorAll("select[data-value]")) menu.value = menu.dataset.value;
    for (const box of document.querySelectorAll("input[data-fills]:not(:focus)")) box.value = box.defaultValue;
  });

  document.addEventListener("click", ({ target }) => {
    const flag = target.closest("[data-toggle]")?.dataset.toggle;
    if (flag) document.documentElement.toggleAttribute(`data-${flag}`);
  });
}

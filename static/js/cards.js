// A tap on a name opens its card, which keeps up with the fight while it is open.

import { beside } from "./stream.js";

export function wireCards() {
  const dialog = document.getElementById("card");
  let who, stamp, waiting;

  async function load() {
    const asked = who;
    stamp = document.body.dataset.stamp;
    const response = await fetch(beside(`card/${who}/`)).catch(() => null);
    if (!response || asked !== who) return;
    // It has left, or has been hidden.
    if (!response.ok) return dialog.close();
    await htmx.swap({ text: await response.text(), sourceElement: dialog, target: document.getElementById("card-body"), swap: "outerMorph" });
    // Not as a modal, which would put a refusal and an owed roll out of reach.
    if (who && !dialog.open) dialog.show();
  }

  // The roll, or word that the GM has been asked, is at the top of the page.
  function makeWay() {
    dialog.close();
    scrollTo(0, 0);
  }

  document.addEventListener("click", ({ target }) => {
    const row = !target.closest("[hx-post]") && target.closest(".combatant");
    if (row) {
      who = row.dataset.combatant;
      load();
    } else if (target.closest("#card .formula")) makeWay();
    else if (!target.closest("dialog, #notice")) dialog.close();
  });
  dialog.addEventListener("submit", ({ target }) => target.matches(".amount") && target.elements[0].value && makeWay());
  dialog.addEventListener("close", () => (who = undefined));
  document.addEventListener("called", () => dialog.close());
  document.addEventListener("drawn", () => {
    const before = waiting;
    waiting = document.querySelector(".asked-count")?.textContent;
    if (dialog.open && waiting && waiting !== before) makeWay();
    else if (dialog.open && stamp !== document.body.dataset.stamp) load();
  });
}

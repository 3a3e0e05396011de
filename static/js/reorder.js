// Dragging a row of the turn order by its number.

import { enqueue, sendCommand } from "./requests.js";

export function wireReordering() {
  document.addEventListener("pointerdown", (press) => {
    const dragged = press.target.closest("[data-grip]")?.closest("[data-combatant]");
    if (!dragged) return;
    const done = new AbortController();
    let over;

    function hover({ clientX, clientY }) {
      over?.removeAttribute("data-drop");
      over = document.elementFromPoint(clientX, clientY)?.closest(".order :is(li, [data-combatant])");
      if (over?.matches("li")) over = over.querySelector("[data-combatant]");
      if (!over || over === dragged) return (over = null);
      const { top, height } = over.getBoundingClientRect();
      over.dataset.drop = clientY > top + height / 2 ? "after" : "before";
      over.scrollIntoView({ block: "nearest" });
    }

    function drop({ type }) {
      done.abort();
      if (!over) return;
      const command = { kind: "reorder", who: dragged.dataset.combatant, beside: over.dataset.combatant, after: over.dataset.drop === "after" };
      over.removeAttribute("data-drop");
      if (type === "pointerup") enqueue(() => sendCommand(command));
    }

    document.addEventListener("pointermove", hover, { signal: done.signal });
    for (const type of ["pointerup", "pointercancel"]) document.addEventListener(type, drop, { signal: done.signal });
  });
}

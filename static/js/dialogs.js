// Forms and menus that open over the GM's screen.

import { refresh } from "./board.js";
import "./lineup.js";
import { showNotice } from "./notice.js";
import { enqueue, isBusy, post } from "./requests.js";
import { checkUploadSizes } from "./uploads.js";

const DOUBLE_PRESS_MS = 500;
const DOUBLE_PRESS_PIXELS = 16;

export function wireDialogs() {
  const dialog = document.getElementById("dialog");

  document.addEventListener("click", async ({ target }) => {
    for (const menu of document.querySelectorAll(".dropdown[open]")) {
      if (!menu.querySelector("summary").contains(target)) menu.open = false;
    }
    if (target.closest("[data-close]")) target.closest("dialog").close();
    const ready = target.closest("[data-open]")?.dataset.open;
    if (ready) document.getElementById(ready).showModal();
    const url = target.closest("[data-dialog]")?.dataset.dialog;
    if (!url) return;
    // Its form must show what the presses before it have done.
    if (isBusy()) await new Promise(enqueue);
    const body = document.getElementById("dialog-body");
    body.replaceChildren();
    await htmx.ajax("GET", url, { source: body, target: body });
    if (body.hasChildNodes() && !dialog.open) dialog.showModal();
  });

  document.addEventListener("dialog-done", ({ detail }) => {
    dialog.close();
    if (detail?.say) return refresh(), enqueue(() => showNotice(detail.say));
    if (!detail?.place) return refresh();
    enqueue(() => post({ "pick.place": detail.place }));
  });

  dropSecondPresses(dialog);

  freeKeysOnClosing();
  carryKeysPastSending(dialog);

  document.addEventListener("htmx:error", ({ target }) => {
    explain(target, "Roundkeeper cannot be reached. What you typed is still here: try again in a moment.");
  });
  document.addEventListener("htmx:response:error", ({ target, detail }) => explain(target, detail.ctx.text));

  checkUploadSizes(explain);
}

// A closed dialog's field keeps the focus until the next frame, and would swallow a key. The close event comes as late.
function freeKeysOnClosing() {
  // Closing can also hand focus back to the opener, where Enter would open it again instead of rolling.
  let pointing = false;
  document.addEventListener("click", (event) => event.target.closest("[data-dialog], [data-open]") && (pointing = event.detail > 0));
  const watcher = new MutationObserver(([{ target }]) => {
    if (!target.open && (pointing || target.contains(document.activeElement))) document.activeElement.blur();
  });
  for (const dialog of document.querySelectorAll("dialog")) watcher.observe(dialog, { attributeFilter: ["open"] });
}

// A quick typist is on the next roll while the form is still on its way. If it is refused, their keys are dropped.
function carryKeysPastSending(dialog) {
  let sending, held;
  document.addEventListener("htmx:before:request", ({ detail: { ctx } }) => {
    const isSent = ctx.sourceEvent?.type === "submit" && ctx.request.method === "POST" && dialog.contains(ctx.sourceElement);
    if (isSent && !sending) [sending, held] = [ctx, []];
  });
  function hold(event) {
    // A second Enter by itself is a bounce, and must not roll.
    const isNext = sending && dialog.open && (/^\S$/.test(event.key) || (held.length && /^( |Enter)$/.test(event.key)));
    if (!isNext || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    held.push(new KeyboardEvent("keydown", event));
  }
  addEventListener("keydown", hold, true);
  document.addEventListener("htmx:finally:request", ({ detail }) => {
    if (detail.ctx !== sending) return;
    sending = undefined;
    if (!dialog.open) for (const key of held) document.body.dispatchEvent(key);
  });
}

// A dialog can open or close between the halves of a double click. The second would then press a grade, or tap the map.
function dropSecondPresses(dialog) {
  let last = {};
  let dropping = false;
  const drop = (event) => dropping && (event.preventDefault(), event.stopImmediatePropagation());
  function onPress(event) {
    const press = { x: event.clientX, y: event.clientY, at: event.timeStamp, open: dialog.open };
    const isNear = Math.hypot(press.x - last.x, press.y - last.y) < DOUBLE_PRESS_PIXELS;
    dropping = press.open !== last.open && isNear && press.at - last.at < DOUBLE_PRESS_MS;
    last = press;
    drop(event);
  }
  addEventListener("pointerdown", onPress, true);
  addEventListener("click", (event) => (drop(event), (dropping = false)), true);
  // Nor may the Enter that opened it, if it is held, send its form.
  dialog.addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.target.matches("input") && event.preventDefault());
}

function explain(source, text) {
  const form = source.closest?.("dialog form");
  const end = form?.querySelector(".form-end") ?? form;
  if (!end) return showNotice(text);
  const message = document.createElement("p");
  message.className = "message error unsent";
  message.role = "alert";
  message.textContent = text;
  end.querySelector(".unsent")?.remove();
  end.prepend(message);
}

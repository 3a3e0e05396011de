// Keeps the page up to date. Boards come by the stream or with a reply, as only the fragments that differ from the last.
import { clearNotice } from "./notice.js";
import { enqueue, isBusy, isPlay, post } from "./requests.js";
import { listen } from "./stream.js";

const PANEL_FOLLOWS = "<!--panel-->";
const SINCE = /^<!--since (\w+)-->/;

// `page.stamp` names the board that is showing, and `panelStamp` the one that the panel was drawn for.
const page = document.body.dataset;
let panelStamp = page.stamp;
// Names the panel itself, while it is as a reply left it. The next reply then has only what differs.
let replied = "";
let focused;

// A morph costs much the same however little it changes, and most of a turn's fragments change only their own attributes.
function needsSwapping({ target, fragment, swapSpec }) {
  const drawn = fragment.firstElementChild;
  if (swapSpec.style !== "outerMorph" || !drawn) return true;
  if (!drawn.hasAttribute("data-same")) return !target.isEqualNode(drawn);
  for (const name of new Set([...target.getAttributeNames(), ...drawn.getAttributeNames()])) {
    if (name === "data-same" || htmx.config.morphIgnore.some((kept) => name.startsWith(kept))) continue;
    if (drawn.hasAttribute(name)) target.setAttribute(name, drawn.getAttribute(name));
    else target.removeAttribute(name);
  }
  return false;
}

htmx.registerExtension("board", {
  htmx_config_request(_, { ctx }) {
    if (!isPlay(ctx)) return;
    ctx.request.body.set("showing", page.stamp);
    if (!ctx.request.body.has("refresh")) ctx.request.body.set("panel", replied);
  },
  htmx_before_response(_, { ctx }) {
    // An error draws no panel, and asking again would only repeat it.
    if (isPlay(ctx)) panelStamp = page.stamp;
  },
  htmx_after_request(_, { ctx }) {
    if (!isPlay(ctx)) return;
    const stamp = ctx.response.headers.get("Board-Stamp");
    const [board, panel] = ctx.text.split(PANEL_FOLLOWS);
    // If a different board was pushed meanwhile, nothing says which is the newer. The pushed one stays, and the page asks again.
    const overtaken = page.stamp !== ctx.request.body.get("showing");
    ctx.text = overtaken ? panel : board + panel;
    if (!overtaken) page.stamp = stamp;
    [panelStamp, replied] = [stamp, ctx.response.headers.get("Panel-Stamp") ?? ""];
  },
  htmx_before_swap(_, { tasks }) {
    focused = document.activeElement;
    // With the mark that htmx has put on the page's own, a control that has not changed is equal, and is passed over.
    for (const { fragment } of tasks) for (const control of fragment.querySelectorAll("[hx-post]")) control.dataset.htmxPowered = true;
    tasks.splice(0, tasks.length, ...tasks.filter(needsSwapping));
  },
  htmx_before_morph_node: (_, { oldNode, newNode }) => !oldNode.isEqualNode(newNode),
  htmx_after_swap() {
    // A morph that moves a row can drop its focus.
    if (focused !== document.body && focused?.isConnected && document.activeElement === document.body) focused.focus({ preventScroll: true });
    document.dispatchEvent(new Event("drawn"));
  },
});

function draw(html, stamp) {
  page.stamp = stamp;
  return htmx.swap({ text: html, sourceElement: document.body, target: document.body, swap: "none" });
}

export const refresh = () => enqueue(() => post({ refresh: "" }));

function catchUp() {
  if (!isBusy() && page.stamp !== panelStamp) refresh();
}

// A phone's board comes with the panel for an empty draft, which will do unless something is picked for this very turn.
function fits(panel) {
  const draft = document.getElementById("draft");
  const nothingPicked = draft.querySelectorAll('[name^="draft."]').length === 1;
  return !isBusy() && (nothingPicked || !panel.includes(`data-turn-token="${draft.elements["draft.turn"].value}"`));
}

// For a screen that only watches.
export const watch = () => listen({ onBoard: draw });

// A refusal is about the turn that it was given in.
function clearOldNotice() {
  let turn, words;
  document.addEventListener("drawn", () => {
    const [now, showing] = [document.getElementById("panel").dataset.turnToken, document.getElementById("notice").firstElementChild];
    if (now !== turn && (showing === words || !isBusy())) clearNotice();
    [turn, words] = [now, showing];
  });
}

export function onNewTurn(react) {
  const turn = () => document.getElementById("panel").dataset.turnToken;
  let last = turn();
  document.addEventListener("drawn", () => {
    if (last !== turn()) react();
    last = turn();
  });
}

export function goLive() {
  clearOldNotice();
  document.addEventListener("idle", catchUp);
  listen({
    async onBoard(html, stamp) {
      const since = html.match(SINCE)?.[1] ?? page.stamp;
      if (stamp !== page.stamp && since !== page.stamp) {
        // These are changes to a board that a reply has since replaced, so the page has to ask.
        panelStamp = null;
      } else if (stamp !== page.stamp) {
        const [board, panel] = html.split(PANEL_FOLLOWS);
        const withPanel = panel && fits(panel);
        if (withPanel) [panelStamp, replied] = [stamp, ""];
        await draw(withPanel ? html : board, stamp);
      }
      catchUp();
    },
    onPing: (stamp) => stamp !== page.stamp && !isBusy() && refresh(),
  });
  document.dispatchEvent(new Event("drawn"));
}

export function followCurrentRow() {
  let followed;
  const follow = () => {
    const row = document.querySelector('.order [aria-current="true"]');
    const list = row?.closest(".scroller");
    // Measuring now would lay the page out a second time.
    if (list && row.id !== followed) requestAnimationFrame(() => list.scrollHeight > list.clientHeight && row.scrollIntoView({ block: "nearest" }));
    followed = row?.id;
  };
  document.addEventListener("drawn", follow);
  follow();
}

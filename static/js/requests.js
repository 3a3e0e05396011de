// Adds to htmx what play needs: inputs wait in one line, and a request that gets no reply is sent again with the same id.
// htmx's own queue reads a control when it is pressed. Here a press must see the result of the one before it.
import { clearNotice, showNotice } from "./notice.js";
import "./second-press.js";
import "./working.js";

const ACT = "act/";
const TIMEOUT_MS = 6000;
const RETRY_MS = 700;
const EARLY_MS = 1000;
const DOUBLE_TAP_MS = 350;
// For a button such as End turn, which can come up under a finger that has just pressed another.
export const SLOW_DOUBLE_TAP_MS = 900;
export const DOUBLE_TAP_PIXELS = 16;

let line = Promise.resolve();
let waiting = 0;
// What the user has been told of a request that has had no reply.
let stalled = "";
let touching = false;
let lastTap = {};
let repeated, secondHalf;
let early;

export const isBusy = () => waiting > 0;
export const isPlay = (ctx) => ctx.request?.action === ACT;

export function enqueue(job) {
  // Presses made while the server is away would all land at once on its return.
  if (stalled) return;
  document.body.dataset.busy = ++waiting;
  line = line
    .then(job)
    .catch(reportError)
    .finally(() => {
      if (--waiting) return;
      delete document.body.dataset.busy;
      document.dispatchEvent(new Event("idle"));
    });
}

// For a job in the line. Posts what the control says, with these fields on top, and resolves to whether it was carried out.
export async function post(fields = {}, source = document.getElementById("draft")) {
  const job = { fields: new URLSearchParams(fields), done: false };
  await htmx.ajax("POST", ACT, { source, job });
  return job.done;
}

export const sendCommand = (command, more = {}) => post({ do: "command", command: JSON.stringify(command), ...more });

// The server is quick enough for the second half of a double click to find a fresh button under it.
export const isSecondHalf = (event) => event === secondHalf && !event.target.closest("[data-repeats]");

// On the dice pad too, where it is usually the same face again.
export const isRepeated = (event) => event === repeated;

// An iPhone's click has no count, and may claim to be from a mouse. Its pointerdown is truthful.
function noteClick(event) {
  const tap = { on: event.target.closest("button") ?? event.target, at: event.timeStamp, x: event.clientX, y: event.clientY };
  const samePlace = tap.on === lastTap.on || Math.hypot(tap.x - lastTap.x, tap.y - lastTap.y) < DOUBLE_TAP_PIXELS;
  const cameUp = tap.on !== lastTap.on && tap.on.matches("[data-weighty]");
  const within = cameUp ? SLOW_DOUBLE_TAP_MS : DOUBLE_TAP_MS;
  // One key of the dice pad may follow another at any speed.
  const isTyping = [tap, lastTap].every(({ on }) => on?.matches("[data-face], [data-digit]"));
  if (event.detail === 2 || (touching && samePlace && tap.at - lastTap.at < within)) repeated = event;
  if (!isTyping) secondHalf = repeated;
  // A second half must not even open whatever has come up under it: a card, a tab or a form.
  const isStray = event.isTrusted && tap.on !== lastTap.on && event.target.closest("button, a, summary, .combatant");
  lastTap = tap;
  if (isStray && isSecondHalf(event)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}
document.addEventListener("pointerdown", ({ pointerType }) => (touching = pointerType !== "mouse"), true);
document.addEventListener("keydown", () => (touching = false), true);
document.addEventListener("click", noteClick, true);

// Says whether a press may go at once. If not, it goes when its turn comes, with the draft as that then is.
function admit(control, ctx) {
  const { sourceEvent, request } = ctx;
  if (sourceEvent.target.closest("[hx-post]") !== control) return false;
  if (request.body.has("do") && isSecondHalf(sourceEvent)) return false;
  if (!waiting) {
    const finished = new Promise((finish) => (ctx.job = { fields: new URLSearchParams(), finish }));
    enqueue(() => finished);
    return true;
  }
  // A button with an id keeps its meaning, so it is read afresh. Anything else may be another control by then.
  const fields = [...request.body].filter(([name]) => !name.startsWith("draft."));
  const seen = control.getAttribute("hx-vals");
  enqueue(control.matches("button[id]") ? () => pressAfresh(control, seen) : () => post(fields));
  return false;
}

function pressAfresh(button, seen) {
  const isAnother = button.hasAttribute("data-as-seen") && button.getAttribute("hx-vals") !== seen;
  if (isAnother) return showNotice("The preview has just changed. Check it, and then accept it.");
  return button.isConnected && !button.disabled && post({}, button);
}

// A pick changes nothing on the server. So it is asked for as its button goes down, and drawn when the click comes.
function askEarly(event) {
  early = undefined;
  const control = event.button === 0 && event.target.closest(`:is(#panel button, .aim-at)[hx-post="${ACT}"]`);
  if (control && !waiting && !JSON.parse(control.getAttribute("hx-vals") ?? '{"do": ""}').hasOwnProperty("do")) {
    htmx.ajax("POST", ACT, { source: control, job: { fields: new URLSearchParams(), isEarly: true } });
  }
}
document.addEventListener("pointerdown", askEarly);

const withoutId = (body) => `${new URLSearchParams([...body].filter(([name]) => name !== "id"))}`;

// It will do only for the very same post: the same pick, on the same draft and the same board.
function earlyReplyTo({ body }) {
  const { fields, at, reply } = early ?? {};
  early = undefined;
  return fields === withoutId(body) && performance.now() - at < EARLY_MS ? reply : null;
}

async function untilAnswered(url, request) {
  const ready = earlyReplyTo(request);
  if (ready && (await ready)) return ready;
  for (;;) {
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), TIMEOUT_MS);
    try {
      const response = await fetch(url, { ...request, signal: abort.signal });
      // A proxy says so when the server behind it went away, perhaps with the request half answered.
      if ([502, 504].includes(response.status)) throw new Error(response.statusText);
      // Read here, so that a reply that breaks off is asked for again too.
      const text = await response.text();
      if (stalled) clearNotice();
      stalled = "";
      return Object.assign(response, { text: () => text });
    } catch {
      const advice = request.body.has("do") ? " Keep this page open, and that press is sent when it is back. Others do nothing until then." : "";
      // Its stream shows that the server is there. Asking again at once joins the request that it is working on.
      const slow = abort.signal.aborted && document.getElementById("connection").dataset.state === "live";
      const trouble = slow ? "Roundkeeper is still working on that. Other presses do nothing until it is done." : `Roundkeeper cannot be reached.${advice}`;
      if (stalled !== trouble) showNotice(trouble);
      stalled = trouble;
      if (!abort.signal.aborted) await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    } finally {
      clearTimeout(timer);
    }
  }
}

// A form's submit event does not say which click caused it, so its button is guarded here.
document.addEventListener("click", (event) => {
  const button = event.target.closest(`form[hx-post="${ACT}"] button`);
  if (button && isSecondHalf(event)) event.preventDefault();
});

htmx.registerExtension("in-turn", {
  htmx_config_request(control, { ctx }) {
    if (!isPlay(ctx)) return;
    if (!ctx.job && !admit(control, ctx)) return false;
    const { body } = ctx.request;
    for (const name of ctx.job.fields.keys()) body.delete(name);
    for (const [name, value] of ctx.job.fields) body.append(name, value);
    if (!body.has("refresh") && !ctx.job.isEarly) clearNotice();
    body.set("id", crypto.getRandomValues(new Uint32Array(4)).reduce((text, part) => text + part.toString(36), ""));
    ctx.request.timeout = 0;
    ctx.fetch = untilAnswered;
  },
  htmx_before_request(_, { ctx: { job, request } }) {
    if (!job?.isEarly) return;
    const read = async (response) => response.ok && ((text) => Object.assign(response, { text: () => text }))(await response.text());
    const reply = fetch(ACT, { ...request, signal: AbortSignal.timeout(EARLY_MS) }).then(read).catch(() => null);
    early = { fields: withoutId(request.body), at: performance.now(), reply };
    return false;
  },
  htmx_after_request(_, { ctx }) {
    if (!isPlay(ctx)) return;
    const { ok, headers } = ctx.response.raw;
    ctx.job.done = ok && !headers.has("Refused");
    if (!ok) showNotice(ctx.text);
    // An error's words are not for the board.
    return ok;
  },
  htmx_finally_request: (_, { ctx }) => void ctx.job?.finish?.(),
});

// Talks to the server for a screen that can act. Inputs wait in one line, so each sees the result of the one before.

import { draw } from "./draw.js";
import { clearNotice, showNotice } from "./notice.js";
import { listen } from "./stream.js";

const TIMEOUT_MS = 6000;
const RETRY_MS = 700;
const PANEL_FOLLOWS = "<!--panel-->";

let draft = { turn: document.getElementById("panel").dataset.turnToken, ...JSON.parse(document.body.dataset.firstDraft ?? "{}") };
let line = Promise.resolve();
let waiting = 0;
let stalled = false;
let pushes = 0;
let boardStamp = document.body.dataset.stamp;
let panelStamp = boardStamp;
let lastPushed;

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
      catchUp();
    });
}

export async function redraft(fields) {
  clearNotice();
  draft = { ...draft, ...fields };
  await exchange();
}

export async function clearDraft() {
  clearNotice();
  draft = { turn: draft.turn };
  await exchange();
}

// Resolves to whether the server carried it out.
export async function send(request) {
  clearNotice();
  const id = crypto.getRandomValues(new Uint32Array(4)).reduce((text, part) => text + part.toString(36), "");
  const reply = await exchange({ ...request, id });
  if (reply?.refusal) {
    const insisting = request.command ? { ...request, command: { ...request.command, anyway: true } } : { ...request, do: "insist" };
    showNotice(reply.refusal.reason, reply.refusal.bendable ? { "Do it anyway": () => enqueue(() => send(insisting)) } : {});
  }
  return Boolean(reply && !reply.refusal);
}

export const refresh = () => enqueue(() => exchange());

async function exchange(request) {
  const pushesBefore = pushes;
  const response = await post(JSON.stringify({ draft, request }), Boolean(request));
  if (!response.ok) {
    panelStamp = boardStamp;
    return showNotice(response.text);
  }
  const reply = JSON.parse(response.text);
  draft = reply.draft;
  // A different board pushed meanwhile may be the newer one, so ask again.
  panelStamp = pushes !== pushesBefore && lastPushed !== reply.stamp ? null : reply.stamp;
  const board = reply.stamp === boardStamp ? "" : reply.board;
  boardStamp = reply.stamp;
  await draw(board.split(PANEL_FOLLOWS)[0] + reply.panel);
  return reply;
}

// The request keeps its id, so sending it again cannot act twice.
async function post(body, matters) {
  const headers = { "Content-Type": "application/json", "X-CSRFToken": document.body.dataset.csrf };
  for (;;) {
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), TIMEOUT_MS);
    try {
      const response = await fetch(document.body.dataset.screen, { method: "POST", headers, body, signal: abort.signal });
      const text = await response.text();
      if (stalled) clearNotice();
      stalled = false;
      return { ok: response.ok, text };
    } catch {
      if (!stalled) showNotice(`Roundkeeper cannot be reached.${matters ? " Keep this page open: your last action is sent when it is back." : ""}`);
      stalled = true;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    } finally {
      clearTimeout(timer);
    }
  }
}

function catchUp() {
  if (!waiting && boardStamp && boardStamp !== panelStamp) refresh();
}

export function goLive() {
  listen(
    async (html, stamp) => {
      pushes++;
      lastPushed = stamp;
      if (stamp !== boardStamp) {
        boardStamp = stamp;
        // A phone's board comes with the panel for an empty draft.
        const [board, panel] = html.split(PANEL_FOLLOWS);
        const turn = panel?.match(/data-turn-token="([^"]*)"/)[1];
        const fits = panel && !waiting && (turn !== draft.turn || Object.keys(draft).length === 1);
        if (fits) [draft, panelStamp] = [{ turn }, stamp];
        await draw(fits ? html : board);
      }
      catchUp();
    },
    (stamp) => stamp !== boardStamp && !waiting && refresh(),
    () => boardStamp,
  );
  document.dispatchEvent(new Event("drawn"));
}

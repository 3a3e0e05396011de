// What a press on the map does while a tool is picked, by pointer and by keyboard. The ruler and the ping are everyone's.
//
// A tool has `snap(point, event)`, and any of `tap(point)`, `line(from, to)` with `preview(from, to)`, and `stroke(points)`.
// `stops(point)` is where the keyboard's cursor can go near there. With none, it goes from space to space.

import { between, centreOf, grid, spaceAt, UNIT } from "./map-grid.js";
import { DRAG_PIXELS, mark, pointOf, svg } from "./map-view.js";
import { showNotice } from "./notice.js";

const STROKE_STEP = UNIT / 5;
// What was drawn stays until the server's own is likely to be there.
const LINGER_MS = 200;

export const placeOf = (event) => (({ x, y }) => [x, y])(pointOf(event));
export const inSpace = (point) => spaceAt(point) && centreOf(spaceAt(point));
export let tool = null;
// Where the keyboard has begun a line, and what shows of that line.
let anchor, sketch;

function ping(point) {
  const [column, row] = spaceAt(point);
  const headers = JSON.parse(document.body.getAttribute("hx-headers:inherited"));
  fetch("ping/", { method: "POST", headers, body: new URLSearchParams({ column, row }) }).catch(() => showNotice("Roundkeeper cannot be reached."));
  document.dispatchEvent(new Event("tool-done"));
}

function measure(from, to) {
  const spaces = grid().distance(spaceAt(from), spaceAt(to));
  return { path: `M${from} ${to}`, label: `${spaces} space${spaces === 1 ? "" : "s"}` };
}

export const TOOLS = {
  // A second tap ends the line too, since a finger hides where it drags to.
  measure: { snap: inSpace, preview: measure, line() {}, stays: true, tap: (point) => enter(point) },
  ping: { snap: inSpace, tap: ping },
};

export function pickTool(name) {
  tool = TOOLS[name] ?? null;
  dropLine();
  let advice = "";
  for (const each of document.querySelectorAll("[data-tool]")) {
    each.setAttribute("aria-pressed", each.dataset.tool === name);
    if (each.dataset.tool === name) advice = each.title;
  }
  document.getElementById("tool-hint").textContent = advice;
  document.getElementById("map").toggleAttribute("data-tooled", Boolean(tool));
}

function draw(from, to) {
  const { path, label } = tool.preview(from, to);
  sketch?.remove();
  sketch = mark("g", { class: "sketch" });
  mark("path", { d: path }, sketch);
  if (!label) return;
  const scale = Math.max(1, 1 / svg.getScreenCTM().a);
  mark("text", { transform: `translate(${(from[0] + to[0]) / 2} ${(from[1] + to[1]) / 2}) scale(${scale})`, y: -14 }, sketch).textContent = label;
  const spoken = document.getElementById("map-spoken");
  if (spoken) spoken.textContent = label;
}

// Says whether one had been begun.
export function dropLine() {
  const wasBegun = Boolean(anchor);
  sketch?.remove();
  anchor = sketch = undefined;
  return wasBegun;
}

function finish(from, to) {
  draw(from, to);
  const drawn = sketch;
  tool.line(from, to);
  if (!tool.stays) [sketch] = [undefined, setTimeout(() => drawn.remove(), LINGER_MS)];
}

// Follows one pointer until it lifts. `onEnd` gets nothing if the browser took the pointer away.
export function track(press, onMove, onEnd) {
  const done = new AbortController();
  const on = (type, handler) =>
    svg.addEventListener(type, (event) => event.pointerId === press.pointerId && handler(event), { signal: done.signal });
  svg.setPointerCapture(press.pointerId);
  on("pointermove", onMove);
  on("pointerup", (event) => (done.abort(), onEnd(event)));
  on("pointercancel", () => (done.abort(), onEnd()));
}

export const isDrag = (press, event) => Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > DRAG_PIXELS;

function stroke(press, using) {
  const marks = new Map();
  let last = placeOf(press);
  // A quick hand skips spaces between two events, so the gap is filled in.
  function extend(event) {
    const now = placeOf(event);
    const steps = Math.ceil(between(now, last) / STROKE_STEP) || 1;
    for (let step = 0; step <= steps; step++) {
      const point = using.snap(last.map((value, axis) => value + ((now[axis] - value) * step) / steps));
      if (point && !marks.has(`${point}`)) marks.set(`${point}`, [point, mark("circle", { class: "stroke", cx: point[0], cy: point[1], r: using.radius ?? 18 })]);
    }
    last = now;
  }
  extend(press);
  track(press, extend, (event) => {
    const painted = [...marks.values()];
    if (event && painted.length) using.stroke(painted.map(([point]) => point));
    setTimeout(() => painted.forEach(([, dot]) => dot.remove()), LINGER_MS);
  });
}

export function useTool(press) {
  const using = tool;
  if (using.stroke) return stroke(press, using);
  const from = using.snap(placeOf(press), press);
  let to;
  function onMove(event) {
    if (!(from && using.line && using === tool && isDrag(press, event))) return;
    anchor = undefined;
    to = using.snap(placeOf(event), event) ?? to;
    if (to) draw(from, to);
  }
  track(press, onMove, (event) => {
    if (!event || using !== tool) return dropLine();
    if (to && between(from, to)) return finish(from, to);
    if (to) dropLine();
    const point = using.tapsFreely ? placeOf(press) : from;
    if (from) using.tap(point);
  });
}

// The keyboard's Enter. A tool that draws lines takes two.
export function enter(point) {
  if (tool.stroke) return tool.stroke([point]);
  if (!tool.line || tool.enterTaps) return tool.tap(point);
  const from = anchor;
  dropLine();
  if (!from) return draw((anchor = point), point);
  if (between(from, point)) finish(from, point);
  // A wall goes on from where the last one ended.
  if (tool.chains && between(from, point)) anchor = point;
}

export const cursorMoved = (point) => anchor && draw(anchor, point);

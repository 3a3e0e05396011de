// Moving, targeting and painting on the map, by drag, tap and keyboard. The server decides what is allowed.

import { centreOf, DRAG_PIXELS, holds, keepInView, pointOf, spaceAt, svg, wireMapView, zoom } from "./map-view.js";
import { DOUBLE_TAP_PIXELS, SLOW_DOUBLE_TAP_MS, enqueue, post, sendCommand } from "./requests.js";

const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOMS = { "+": 1.4, "=": 1.4, "-": 0.7, 0: "fit" };
const DOUBLE_TAP_MS = 400;

const overlay = () => document.getElementById("map-overlay").dataset;
const spaceOf = (piece) => piece.dataset.space.split(",").map(Number);
const pieceAt = (space) => svg.querySelector(`[data-space="${space}"]`) ?? undefined;
let brush = null;
let cursor, cursorMark;

function mark(className, space) {
  const dot = document.createElementNS(svg.namespaceURI, "circle");
  const [cx, cy] = centreOf(space);
  for (const [name, value] of Object.entries({ class: className, cx, cy, r: 18 })) dot.setAttribute(name, value);
  return document.getElementById("map-marks").appendChild(dot);
}

// Unless a level has been picked, a space means the level of whoever is in it.
function sendTo(command, to, piece = pieceAt(to)) {
  const level = overlay().level || piece?.dataset.level;
  return sendCommand({ ...command, ...(level && { level }), to }, { turn: overlay().turn });
}

const move = (actor, to, place = false, piece) => sendTo({ kind: "move", actor, place }, to, piece);
const paint = (spaces, terrain) => sendCommand({ kind: "paint", spaces, terrain });

function tap(space, piece) {
  if (brush) return paint([space], brush);
  const { mover, placing, picking, fills, ontoTokens } = overlay();
  const who = piece && !("awaited" in piece.dataset) ? piece.dataset.combatant : "";
  if ("several" in document.getElementById("panel").dataset) return who && post({ "pick.selected": who });
  if (fills) return sendTo(JSON.parse(fills).command, space, piece);
  if (picking !== undefined) return post({ "pick.space": `${space}`, "pick.target": "", "pick.selected": who });
  if (who && ontoTokens === undefined) return post({ "pick.selected": who });
  if (mover) return move(mover, space, placing !== undefined, piece);
}

// Follows one pointer until it lifts. `onEnd` gets nothing if the browser took the pointer away.
function track(press, onMove, onEnd) {
  const done = new AbortController();
  const on = (type, handler) =>
    svg.addEventListener(type, (event) => event.pointerId === press.pointerId && handler(event), { signal: done.signal });
  svg.setPointerCapture(press.pointerId);
  on("pointermove", onMove);
  on("pointerup", (event) => (done.abort(), onEnd(event)));
  on("pointercancel", () => (done.abort(), onEnd()));
}

function stroke(press) {
  const marks = new Map();
  let last = pointOf(press);
  // A quick hand skips spaces between two events, so the gap is filled in.
  function extend(event) {
    const now = pointOf(event);
    const steps = Math.ceil(Math.hypot(now.x - last.x, now.y - last.y) / 10) || 1;
    for (let step = 0; step <= steps; step++) {
      const space = spaceAt({ x: last.x + ((now.x - last.x) * step) / steps, y: last.y + ((now.y - last.y) * step) / steps });
      if (space && !marks.has(`${space}`)) marks.set(`${space}`, [space, mark("stroke", space)]);
    }
    last = now;
  }
  extend(press);
  const terrain = brush;
  track(press, extend, (event) => {
    const painted = [...marks.values()];
    if (event && painted.length) enqueue(() => paint(painted.map(([space]) => space), terrain));
    setTimeout(() => painted.forEach(([, dot]) => dot.remove()), 150);
  });
}

function drag(press, piece) {
  const resting = piece.style.transform;
  const { combatant } = piece.dataset;
  let dragged = false;
  track(
    press,
    (event) => {
      dragged ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > DRAG_PIXELS;
      if (!dragged) return;
      const { x, y } = pointOf(event);
      piece.classList.add("dragged");
      piece.style.transform = `translate(${x}px, ${y}px)`;
    },
    (event) => {
      const to = dragged && event && spaceAt(pointOf(event));
      piece.style.transform = resting;
      if (to && `${to}` !== piece.dataset.space) enqueue(() => move(combatant, to));
      else piece.classList.remove("dragged");
      if (event && !dragged) enqueue(() => tap(spaceOf(piece), piece));
    },
  );
}

function claims(press) {
  const piece = press.target.closest(".piece");
  if (press.button !== 0 || !(brush || piece)) return false;
  if (brush) stroke(press);
  else drag(press, piece);
  return true;
}

function putCursor(space) {
  cursor = space;
  cursorMark?.remove();
  cursorMark = mark("cursor", space);
  keepInView(space);
  const who = pieceAt(space)?.getAttribute("aria-label");
  document.getElementById("map-spoken").textContent = `Column ${space[0] + 1}, row ${space[1] + 1}${who ? `: ${who}` : ""}`;
}

function startCursor() {
  const mover = document.getElementById(`piece-${overlay().mover}`);
  putCursor(mover ? spaceOf(mover) : cursor && holds(cursor) ? cursor : [0, 0]);
}

function onKey(event) {
  const { key } = event;
  if (key in STEPS) {
    const next = cursor.map((value, axis) => value + STEPS[key][axis]);
    if (holds(next)) putCursor(next);
  } else if (key === "Enter" || key === " ") {
    const space = cursor;
    if (!event.repeat) enqueue(() => tap(space, pieceAt(space)));
  } else if (key in ZOOMS) zoom(ZOOMS[key]);
  else if (key === "Escape") svg.blur();
  else return;
  event.preventDefault();
}

function pickBrush(button) {
  brush = button && brush !== button.dataset.brush ? button.dataset.brush : null;
  for (const each of document.querySelectorAll("[data-brush]")) each.setAttribute("aria-pressed", each.dataset.brush === brush);
  svg.toggleAttribute("data-brushing", Boolean(brush));
}

export function wireMapPlay() {
  let lastTap = {};
  wireMapView({
    claims,
    onTap(event) {
      const space = spaceAt(pointOf(event));
      const repeated = `${space}` === `${lastTap.space}` && event.timeStamp - lastTap.at < DOUBLE_TAP_MS;
      // A message that the first tap brought up can push another space under the second.
      const top = svg.getBoundingClientRect().top + scrollY;
      const isSameSpot = Math.hypot(event.clientX - lastTap.x, event.clientY - lastTap.y) < DOUBLE_TAP_PIXELS;
      const slipped = isSameSpot && top !== lastTap.top && event.timeStamp - lastTap.at < SLOW_DOUBLE_TAP_MS;
      lastTap = { space, top, at: event.timeStamp, x: event.clientX, y: event.clientY };
      if (space && !repeated && !slipped) enqueue(() => tap(space));
    },
  });
  // The mouse leaves the focus alone, so that Enter still rolls after a tap on the map.
  svg.addEventListener("mousedown", (event) => (event.preventDefault(), document.activeElement.blur()));
  svg.addEventListener("focus", startCursor);
  svg.addEventListener("keydown", onKey);
  document.addEventListener("keydown", ({ key }) => key === "Escape" && pickBrush(null));
  document.addEventListener("click", ({ target }) => {
    if (target.closest("[data-brush]")) pickBrush(target.closest("[data-brush]"));
    if (target.id === "to-map") svg.focus({ focusVisible: true });
  });
}

// Moving, targeting and opening doors on the map, by drag, tap and keyboard. The server decides what is allowed.

import { between, centreOf, holds, nearest, numbers, spaceAt, UNIT } from "./map-grid.js";
import { cursorMoved, dropLine, enter, isDrag, pickTool, placeOf, tool, track, useTool } from "./map-tools.js";
import { keepInView, mark, svg, wireMapView, zoom } from "./map-view.js";
import { DOUBLE_TAP_PIXELS, SLOW_DOUBLE_TAP_MS, enqueue, post, sendCommand } from "./requests.js";

const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const ZOOMS = { "+": 1.4, "=": 1.4, "-": 0.7, 0: "fit" };
const DOUBLE_TAP_MS = 400;
// How near a tap has to be to a door's handle, to any door for the GM, and how near the cursor for O.
const ON_HANDLE = 0.3 * UNIT;
const ON_DOOR = 0.22 * UNIT;
const BY_KEY = 1.2 * UNIT;

const isGm = document.body.classList.contains("gm");
const overlay = () => document.getElementById("map-overlay").dataset;
const spaceOf = (piece) => numbers(piece.dataset.space);
const pieceAt = (space) => svg.querySelector(`[data-space="${space}"]`) ?? undefined;
export const pinAt = (space) => svg.querySelector(`.pin[data-at="${space}"]`);
// A point, since some tools go from corner to corner.
let cursor, cursorMark;

// Unless a level has been picked, a space means the level of whoever is in it.
function sendTo(command, to, piece = pieceAt(to)) {
  const level = overlay().level || piece?.dataset.level;
  return sendCommand({ ...command, ...(level && { level }), to }, { turn: overlay().turn });
}

const move = (actor, to, place = false, piece) => sendTo({ kind: "move", actor, place }, to, piece);

function tap(space, piece) {
  const { mover, placing, picking, fills, ontoTokens } = overlay();
  const who = piece && !("awaited" in piece.dataset) ? piece.dataset.combatant : "";
  if ("several" in document.getElementById("panel").dataset) return who && post({ "pick.selected": who });
  if (fills) return sendTo(JSON.parse(fills).command, space, piece);
  if (picking !== undefined) return post({ "pick.space": `${space}`, "pick.target": "", "pick.selected": who });
  if (who && ontoTokens === undefined) return post({ "pick.selected": who });
  if (mover) return move(mover, space, placing !== undefined, piece);
}

export function doors() {
  return [...svg.querySelectorAll(".door")].map((door) => {
    const line = numbers(door.dataset.line);
    const [x1, y1, x2, y2] = line.map((value) => (value * UNIT) / 100);
    const along = (share) => [x1 + (x2 - x1) * share, y1 + (y2 - y1) * share];
    const away = (point) => Math.min(...[0.2, 0.35, 0.5, 0.65, 0.8].map((share) => between(along(share), point)));
    return { line, away, middle: along(0.5), name: door.dataset.name, state: door.classList[1] };
  });
}

// What a tap there asks of a door: the mover's own handle first, and then the GM's hand.
function doorCommandAt(point, within) {
  const from = ({ dataset }) => between([dataset.x, dataset.y], point);
  const handle = nearest([...svg.querySelectorAll(".handle")], from);
  const door = nearest(doors().filter(({ state }) => state !== "window"), ({ away }) => away(point));
  const isAtDoor = door && door.away(point) < (within ?? ON_DOOR);
  if (handle) {
    const { command } = JSON.parse(handle.dataset.request);
    if (from(handle) < (within ?? ON_HANDLE) || (isAtDoor && `${door.line}` === `${command.line}`)) return command;
  }
  return isGm && isAtDoor ? { kind: "use-door", line: door.line, open: door.state !== "open" } : null;
}

function drag(press, piece) {
  const resting = piece.style.transform;
  const { combatant } = piece.dataset;
  let dragged = false;
  track(
    press,
    (event) => {
      dragged ||= isDrag(press, event);
      if (!dragged) return;
      const [x, y] = placeOf(event);
      piece.classList.add("dragged");
      piece.style.transform = `translate(${x}px, ${y}px)`;
    },
    (event) => {
      const to = dragged && event && spaceAt(placeOf(event));
      piece.style.transform = resting;
      if (to && `${to}` !== piece.dataset.space) enqueue(() => move(combatant, to));
      else piece.classList.remove("dragged");
      if (event && !dragged) enqueue(() => tap(spaceOf(piece), piece));
    },
  );
}

function claims(press) {
  if (press.button !== 0) return false;
  if (tool) return useTool(press), true;
  const piece = press.target.closest(".piece");
  // A token's ring reaches over the door beside it.
  const isOnRing = piece && press.target.matches(".ring") && doorCommandAt(placeOf(press));
  if (piece && !isOnRing) drag(press, piece);
  return piece && !isOnRing;
}

function putCursor(point) {
  const space = spaceAt(point);
  const isInSpace = between(point, centreOf(space)) < 1;
  cursor = point;
  cursorMark?.remove();
  cursorMark = mark("circle", { class: "cursor", cx: point[0], cy: point[1], r: isInSpace ? 18 : 7 });
  keepInView(point);
  const here = isInSpace ? [pieceAt(space), pinAt(space)].map((each) => each?.getAttribute("aria-label")) : [];
  const near = doors().filter(({ away }) => away(point) < (isInSpace ? 0.6 : 0.2) * UNIT).map(({ name }) => name);
  const what = [...here, ...near].filter(Boolean).join(", ");
  const [across, down] = point.map((value, axis) => Math.sign(Math.round(value - centreOf(space)[axis])) + 1);
  const side = isInSpace ? "" : `, ${[["top", "", "bottom"][down], ["left", "", "right"][across]].join(" ").trim()}`;
  document.getElementById("map-spoken").textContent = `Column ${space[0] + 1}, row ${space[1] + 1}${side}${what ? `: ${what}` : ""}`;
  cursorMoved(point);
}

function startCursor() {
  const mover = !tool && document.getElementById(`piece-${overlay().mover}`);
  const point = centreOf(mover ? spaceOf(mover) : (cursor && spaceAt(cursor)) || [0, 0]);
  putCursor(tool?.stops ? nearest(tool.stops(point), (stop) => between(stop, cursor ?? point)) : point);
}

function stepCursor(step) {
  if (!tool?.stops) {
    const next = (spaceAt(cursor) ?? [0, 0]).map((value, axis) => value + step[axis]);
    return holds(next) && putCursor(centreOf(next));
  }
  const ahead = (stop) => (stop[0] - cursor[0]) * step[0] + (stop[1] - cursor[1]) * step[1];
  const onward = tool.stops(cursor).filter((stop) => ahead(stop) > Math.max(1, 0.45 * between(stop, cursor)));
  const next = nearest(onward, (stop) => 2 * between(stop, cursor) - ahead(stop));
  if (next) putCursor(next);
}

function onKey(event) {
  const { key } = event;
  if (key in STEPS) stepCursor(STEPS[key]);
  else if (key === "Enter" || key === " ") {
    const space = spaceAt(cursor);
    if (!event.repeat) tool ? enter(cursor) : enqueue(() => tap(space, pieceAt(space)));
  } else if (key.toLowerCase() === "o" && !event.ctrlKey && !event.metaKey) {
    const command = !event.repeat && doorCommandAt(cursor, BY_KEY);
    if (command) enqueue(() => sendCommand(command));
  } else if (key in ZOOMS) zoom(ZOOMS[key]);
  else if (key === "Escape") dropLine() ? event.stopPropagation() : svg.blur();
  else return;
  event.preventDefault();
}

export function wireMapPlay() {
  let lastTap = {};
  wireMapView({
    claims,
    onTap(event) {
      const [space, door] = [spaceAt(placeOf(event)), doorCommandAt(placeOf(event))];
      const on = `${door?.line ?? space}`;
      const repeated = on === lastTap.on && event.timeStamp - lastTap.at < DOUBLE_TAP_MS;
      // A message that the first tap brought up can push another space under the second, and so can the view's following.
      const { a, e, f } = svg.getScreenCTM();
      const lie = `${[a, e, f + scrollY]}`;
      const isSameSpot = Math.hypot(event.clientX - lastTap.x, event.clientY - lastTap.y) < DOUBLE_TAP_PIXELS;
      const slipped = isSameSpot && lie !== lastTap.lie && event.timeStamp - lastTap.at < SLOW_DOUBLE_TAP_MS;
      lastTap = { on, lie, at: event.timeStamp, x: event.clientX, y: event.clientY };
      if (repeated || slipped) return;
      if (door) enqueue(() => sendCommand(door));
      else if (space) enqueue(() => tap(space));
    },
  });
  // The mouse leaves the focus alone, so that Enter still rolls after a tap on the map.
  svg.addEventListener("mousedown", (event) => (event.preventDefault(), document.activeElement.blur()));
  svg.addEventListener("focus", startCursor);
  svg.addEventListener("keydown", onKey);
  const putToolAway = () => (pickTool(null), document.dispatchEvent(new Event("tool-picked")));
  document.addEventListener("tool-done", putToolAway);
  document.addEventListener("keydown", ({ key }) => key === "Escape" && !document.querySelector("dialog[open]") && putToolAway());
  document.addEventListener("click", ({ target, detail }) => {
    const button = target.closest("[data-tool]");
    if (button) {
      // Those beside Play go off at a second press. The rest are one of a row.
      const isOn = button.getAttribute("aria-pressed") === "true" && !button.closest(".tool-row");
      pickTool(isOn ? null : button.dataset.tool);
      document.dispatchEvent(new Event("tool-picked"));
    }
    // Whoever picked a tool by keyboard wants the map next.
    if (target.id === "to-map" || (button && tool && !detail)) svg.focus({ focusVisible: true });
  });
}

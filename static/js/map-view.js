// Shows the map: pans, zooms and fits it, and shows where someone has pinged.

import { centreOf, layout, numbers, UNIT } from "./map-grid.js";
import { asPlayers, fog, followTerrain } from "./map-terrain.js";

const MARGIN = 4;
const FINGER_PIXELS = 32;
// However little is explored, this many spaces fit across and down.
const LEAST_SHOWN = [10, 6];
const PING_MS = 3600;
// One notch of a mouse's wheel zooms this much, and scrolls this far in pixels, lines or pages.
const NOTCH_ZOOM = 1.15;
const NOTCH = [100, 3, 1];
const PINCH_GAIN = 7;
export const DRAG_PIXELS = 6;

export const svg = document.getElementById("map-view");
// `fitted` is what the view was last fitted to, until someone moves it.
let view, fitted, size;
let pinged = document.getElementById("map-ping")?.dataset.id;

export const pointOf = ({ clientX, clientY }) => new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());

export function mark(tag, attributes, parent = document.getElementById("map-marks")) {
  const element = document.createElementNS(svg.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return parent.appendChild(element);
}

function show(next) {
  [view, fitted] = [next, undefined];
  svg.setAttribute("viewBox", `${view.x} ${view.y} ${view.width} ${view.height}`);
}

// The whole map, or for players all of it that is explored.
function extent() {
  const { mode, bounds } = fog();
  if (!bounds || !(mode === "as-seen" || asPlayers())) {
    return { x: -MARGIN, y: -MARGIN, width: Number(layout().width) + 2 * MARGIN, height: Number(layout().height) + 2 * MARGIN };
  }
  const [left, top, right, bottom] = numbers(bounds);
  const [first, last] = [centreOf([left, top]), centreOf([right, bottom])];
  const room = (layout().kind === "square" ? 1.6 : 2.4) * UNIT;
  const [width, height] = [0, 1].map((axis) => Math.max(last[axis] - first[axis] + room, LEAST_SHOWN[axis] * UNIT));
  return { x: (first[0] + last[0] - width) / 2, y: (first[1] + last[1] - height) / 2, width, height };
}

function fit() {
  show(extent());
  fitted = JSON.stringify(view);
}

export const isFitted = () => Boolean(fitted);

export function zoom(factor, about = view && { x: view.x + view.width / 2, y: view.y + view.height / 2 }) {
  // A map that has only just arrived is fitted as it is laid out.
  if (!view) return;
  if (factor === "fit") return fit();
  const width = Math.min(Math.max(view.width / factor, 3 * UNIT), 2 * layout().width);
  const share = width / view.width;
  show({ x: about.x - (about.x - view.x) * share, y: about.y - (about.y - view.y) * share, width, height: view.height * share });
}

// Zooms until a space is so many pixels wide: by default, enough for a finger.
export function closeInOn(space, pixels = FINGER_PIXELS) {
  const [width, height] = [svg.clientWidth, svg.clientHeight].map((length) => (length * UNIT) / pixels);
  const [whole, [x, y]] = [extent(), centreOf(space)];
  if (!width || (width >= whole.width && height >= whole.height)) return fit();
  const start = (at, length, from, all) => from + (length > all ? (all - length) / 2 : Math.min(Math.max(at - from - length / 2, 0), all - length));
  show({ x: start(x, width, whole.x, whole.width), y: start(y, height, whole.y, whole.height), width, height });
}

// With so many spaces to spare round the point, where there is room for that.
export function keepInView([x, y], spare = 0.5) {
  if (fitted) return;
  const within = (at, start, length, room = Math.min(spare * UNIT, length / 2)) => Math.min(Math.max(start, at + room - length), at - room);
  show({ ...view, x: within(x, view.x, view.width), y: within(y, view.y, view.height) });
}

// The one that was there when the page loaded is old news.
function showPing() {
  const { id, at, by } = document.getElementById("map-ping")?.dataset ?? {};
  if (!id || id === pinged) return;
  pinged = id;
  const point = centreOf(numbers(at));
  keepInView(point, 2);
  const ping = mark("g", { class: "ping", transform: `translate(${point}) scale(${Math.max(1, view.width / 900)})` });
  for (const delay of [0, 0.4]) mark("circle", { r: 34, style: `animation-delay: ${delay}s` }, ping);
  mark("circle", { class: "spot", r: 5 }, ping);
  mark("text", { y: point[1] - view.y < 1.5 * UNIT ? 30 : -30 }, ping).textContent = by;
  const spoken = document.getElementById("map-spoken");
  if (spoken) spoken.textContent = `${by} points at column ${numbers(at)[0] + 1}, row ${numbers(at)[1] + 1}`;
  setTimeout(() => (ping.remove(), svg.dispatchEvent(new Event("pinged"))), PING_MS);
}

export function follow() {
  const { version, width, height } = layout();
  // On the body, since :has() there would be looked at again on every change.
  document.body.toggleAttribute("data-map", Boolean(version));
  const hasGrown = version && fitted && fitted !== JSON.stringify(extent());
  if (version && (hasGrown || size !== `${width} ${height}`)) fit();
  size = `${width} ${height}`;
  if (version) showPing();
  followTerrain();
}

// A trackpad sends many small events, and reports a pinch as the wheel with Ctrl.
function onWheel(event) {
  event.preventDefault();
  const [across, down] = [event.deltaX, event.deltaY].map((delta) => delta / NOTCH[event.deltaMode]);
  if (Math.abs(across) > Math.abs(down)) return show({ ...view, x: view.x + (across * NOTCH[0]) / svg.getScreenCTM().a });
  const notches = Math.min(Math.max(down * (event.ctrlKey ? PINCH_GAIN : 1), -1), 1);
  zoom(NOTCH_ZOOM ** -notches, pointOf(event));
}

// `claims(event)` lets a screen that can act keep a press for itself. `onTap(event)` gets presses that never became a pan.
export function wireMapView({ claims = () => false, onTap = () => {} } = {}) {
  const pointers = new Map();
  let start, panned;

  svg.addEventListener("pointerdown", (event) => {
    if (!pointers.size && claims(event)) return;
    svg.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, event);
    [start, panned] = [event, pointers.size > 1 || event.button !== 0];
  });
  svg.addEventListener("pointermove", (event) => {
    const before = pointers.get(event.pointerId);
    panned ||= before && Math.hypot(event.clientX - start.clientX, event.clientY - start.clientY) > DRAG_PIXELS;
    if (!before || !panned) return;
    pointers.set(event.pointerId, event);
    const other = [...pointers.values()].find((each) => each !== event);
    const spread = (finger) => Math.hypot(finger.clientX - other.clientX, finger.clientY - other.clientY) || 1;
    if (other) return zoom(spread(event) / spread(before), pointOf(other));
    const [from, to] = [pointOf(before), pointOf(event)];
    show({ ...view, x: view.x + from.x - to.x, y: view.y + from.y - to.y });
  });
  svg.addEventListener("pointerup", (event) => pointers.delete(event.pointerId) && !panned && onTap(event));
  svg.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));
  svg.addEventListener("wheel", onWheel, { passive: false });
  document.addEventListener("click", ({ target }) => {
    const factor = target.closest("[data-zoom]")?.dataset.zoom;
    if (factor) zoom(factor);
  });
  document.addEventListener("drawn", follow);
  follow();
}

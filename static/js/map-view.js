// Shows the map: loads its terrain when that changes, and pans, zooms and fits it.

import { beside } from "./stream.js";

const UNIT = 40; // SVG units to a space, as the server draws it.
const HEX_RADIUS = UNIT / Math.sqrt(3);
const MARGIN = 4;
const FINGER_PIXELS = 32;
// One notch of a mouse's wheel zooms this much, and scrolls this far in pixels, lines or pages.
const NOTCH_ZOOM = 1.15;
const NOTCH = [100, 3, 1];
const PINCH_GAIN = 7;
export const DRAG_PIXELS = 6;

export const svg = document.getElementById("map-view");
const layout = () => document.getElementById("map-pieces").dataset;
let view, loaded, fittedTo;

export function centreOf([column, row]) {
  if (layout().kind === "square") return [(column + 0.5) * UNIT, (row + 0.5) * UNIT];
  return [(column + 0.5 + (row % 2) / 2) * UNIT, HEX_RADIUS * (1 + 1.5 * row)];
}

export const holds = ([column, row]) => column >= 0 && row >= 0 && column < layout().columns && row < layout().rows;

export const pointOf = ({ clientX, clientY }) => new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());

// The space whose centre is nearest, if the point is on the map.
export function spaceAt({ x, y }) {
  const square = layout().kind === "square";
  const nearRow = square ? Math.floor(y / UNIT) : Math.round((y / HEX_RADIUS - 1) / 1.5);
  const candidates = (square ? [nearRow] : [nearRow - 1, nearRow, nearRow + 1])
    .filter((row) => row >= 0)
    .map((row) => [Math.floor(x / UNIT - (square ? 0 : (row % 2) / 2)), row]);
  const away = (space) => Math.hypot(centreOf(space)[0] - x, centreOf(space)[1] - y);
  const [nearest] = candidates.sort((a, b) => away(a) - away(b));
  return nearest && holds(nearest) && away(nearest) < UNIT * 0.75 ? nearest : null;
}

function show(next) {
  view = next;
  svg.setAttribute("viewBox", `${view.x} ${view.y} ${view.width} ${view.height}`);
}

function fit() {
  show({ x: -MARGIN, y: -MARGIN, width: Number(layout().width) + 2 * MARGIN, height: Number(layout().height) + 2 * MARGIN });
}

export function zoom(factor, about = { x: view.x + view.width / 2, y: view.y + view.height / 2 }) {
  if (factor === "fit") return fit();
  const width = Math.min(Math.max(view.width / factor, 3 * UNIT), 2 * layout().width);
  const share = width / view.width;
  show({ x: about.x - (about.x - view.x) * share, y: about.y - (about.y - view.y) * share, width, height: view.height * share });
}

// Zooms until a space is large enough for a finger.
export function closeInOn(space) {
  const [width, height] = [svg.clientWidth, svg.clientHeight].map((pixels) => (pixels * UNIT) / FINGER_PIXELS);
  if (width >= layout().width && height >= layout().height) return;
  const [x, y] = centreOf(space);
  const start = (at, size, whole) => (size > whole ? (whole - size) / 2 : Math.min(Math.max(at - size / 2, 0), whole - size));
  show({ x: start(x, width, layout().width), y: start(y, height, layout().height), width, height });
}

export function keepInView(space) {
  const [x, y] = centreOf(space);
  const within = (at, start, size) => Math.min(Math.max(start, at + UNIT / 2 - size), at - UNIT / 2);
  show({ ...view, x: within(x, view.x, view.width), y: within(y, view.y, view.height) });
}

async function follow() {
  const { version, width, height } = layout();
  // On the body, since :has() there would be looked at again on every change.
  document.body.toggleAttribute("data-map", Boolean(version));
  if (version && fittedTo !== `${width} ${height}`) fit();
  fittedTo = `${width} ${height}`;
  if (!version || version === loaded) return;
  loaded = version;
  const response = await fetch(beside("terrain/", { v: version })).catch(() => null);
  const terrain = response?.ok && (await response.text().catch(() => null));
  if (loaded !== version) return;
  if (terrain) {
    document.getElementById("map-terrain").innerHTML = terrain;
  } else {
    loaded = null;
    setTimeout(follow, 2000);
  }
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

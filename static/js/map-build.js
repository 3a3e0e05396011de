// The GM's tools for building and for fog, and the modes that they are found under.

import { between, centreOf, cornersOf, edgesOf, layout, nearest, outlineOf, spaceAt, spacesNear, UNIT } from "./map-grid.js";
import { doors, pinAt } from "./map-play.js";
import { fog } from "./map-terrain.js";
import { inSpace, pickTool, tool, TOOLS } from "./map-tools.js";
import { follow, svg } from "./map-view.js";
import { enqueue, sendCommand } from "./requests.js";

const FIRST_TOOL = { build: "wall", fog: "reveal-room" };

const send = (command) => enqueue(() => sendCommand(command));
const inHundredths = (point) => point.map((value) => Math.round((value * 100) / UNIT));
const middleOf = ([a, b]) => [(a[0] + b[0]) / 2, (a[1] + b[1]) / 2];
const corners = (point) => spacesNear(point).flatMap((space) => cornersOf(space));
const edges = (point) => spacesNear(point).flatMap(edgesOf);
const doorways = (point) => [...edges(point).map(middleOf), ...doors().map(({ middle }) => middle)];
const atCorner = (point, event) => (event?.shiftKey ? spaceAt(point) && point : nearest(corners(point), (corner) => between(corner, point)));
const straight = (from, to) => ({ path: `M${from} ${to}` });

const buildWall = (from, to) => send({ kind: "build-wall", start: inHundredths(from), end: inHundredths(to) });
const buildRoom = (from, to) => send({ kind: "build-room", start: spaceAt(from), end: spaceAt(to) });

function roomPreview(from, to) {
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => [from, to].map((end) => spaceAt(end)[axis]).sort((a, b) => a - b));
  const [first, last] = [centreOf([left, top]), centreOf([right, bottom])];
  const box = `M${first[0] - UNIT / 2} ${first[1] - UNIT / 2}H${last[0] + UNIT / 2}V${last[1] + UNIT / 2}H${first[0] - UNIT / 2}z`;
  const path = layout().kind === "square" ? box : box + outlineOf([left, top]) + outlineOf([right, bottom]);
  return { path, label: `${right - left + 1} × ${bottom - top + 1}` };
}

const doorTool = (state) => ({
  snap: atCorner,
  stops: doorways,
  preview: straight,
  line: (from, to) => send({ kind: "build-door", state, start: inHundredths(from), end: inHundredths(to) }),
  tap: (point) => send({ kind: "build-door", state, start: inHundredths(point) }),
  tapsFreely: true,
  enterTaps: true,
});
const brush = (command) => ({ snap: inSpace, stroke: (points) => send({ ...command, spaces: points.map(spaceAt) }) });

function writePin(point) {
  const [at, dialog, note] = [spaceAt(point), document.getElementById("pin-dialog"), document.getElementById("pin-note")];
  const before = pinAt(at)?.dataset.note ?? "";
  note.value = before;
  dialog.querySelector('[value="remove"]').hidden = !before;
  dialog.returnValue = "";
  dialog.onclose = () => {
    const after = { save: note.value.trim(), remove: "" }[dialog.returnValue] ?? before;
    if (after !== before) send({ kind: "set-pin", at, note: after });
  };
  // After the click that this press is about to become, which would land on the dialog.
  setTimeout(() => dialog.showModal());
}

Object.assign(TOOLS, {
  wall: {
    snap: atCorner,
    stops: corners,
    preview: straight,
    line: buildWall,
    tap: (point) => buildWall(...nearest(edges(point), (edge) => between(middleOf(edge), point))),
    tapsFreely: true,
    chains: true,
  },
  room: { snap: inSpace, preview: roomPreview, line: buildRoom, tap: (point) => buildRoom(point, point) },
  ...Object.fromEntries(["closed", "locked", "secret", "window"].map((state) => [state, doorTool(state)])),
  ...Object.fromEntries([..."#c_"].map((terrain) => [terrain, brush({ kind: "paint", terrain })])),
  pin: { snap: inSpace, tap: writePin },
  erase: {
    snap: (point) => spaceAt(point) && point.map(Math.round),
    stops: (point) => [...doorways(point), ...spacesNear(point).map(centreOf)],
    stroke: (points) => send({ kind: "erase", points: points.slice(0, 10_000).map(inHundredths) }),
    radius: 7,
  },
  "reveal-room": { snap: inSpace, tap: (point) => send({ kind: "brush-fog", rooms: true, spaces: [spaceAt(point)] }) },
  reveal: brush({ kind: "brush-fog" }),
  conceal: brush({ kind: "brush-fog", reveal: false }),
});

function showMode(mode) {
  for (const button of document.querySelectorAll("button[data-mode]")) button.setAttribute("aria-pressed", button.dataset.mode === mode);
  for (const row of document.querySelectorAll("[data-of-mode]")) row.hidden = row.dataset.ofMode !== mode;
}

function showFog() {
  const { mode } = fog();
  for (const chip of document.querySelectorAll("button[data-fog]")) {
    chip.classList.toggle("on", chip.dataset.fog === mode);
    chip.setAttribute("aria-pressed", chip.dataset.fog === mode);
  }
  document.querySelector(".when-foggy")?.toggleAttribute("hidden", mode === "off");
  if (!mode && tool) document.dispatchEvent(new Event("tool-done"));
}

export function wireMapBuild() {
  document.addEventListener("drawn", showFog);
  document.addEventListener("tool-picked", () => {
    const picked = document.querySelector('[data-tool][aria-pressed="true"]');
    showMode(picked ? picked.closest("[data-of-mode]")?.dataset.ofMode : "play");
  });
  document.addEventListener("click", ({ target }) => {
    const mode = target.closest("button[data-mode]")?.dataset.mode;
    if (mode) {
      pickTool(FIRST_TOOL[mode]);
      showMode(mode);
    }
    const eye = target.closest("#as-players");
    if (eye) {
      eye.setAttribute("aria-pressed", svg.toggleAttribute("data-as-players"));
      follow();
    }
  });
}

// The map's form: a preview of the grid on the picture, and aligning the two by marking two corners of the picture's own grid.

import { between, GRIDS, outlineOf, UNIT } from "./map-grid.js";

const MOST_SPACES = 100;
const MAP_FILE = /\.(dd2vtt|uvtt|df2vtt)$/i;
// As in tracker/web/forms/maps.py.
const SIZE_IN_NAME = /(?<!\d)(\d{1,3}) ?[x×] ?(\d{1,3})(?!\d)/gi;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
// A space that is less than this much on the picture is left off the map.
const SLIVER = 0.4;
const WHAT_TO_MARK = {
  square: "two corners of its squares, far apart",
  hex: "the top points of two hexes in one row, far apart",
  "flat-hex": "the left points of two hexes, far apart",
};

const byId = (id) => document.getElementById(id);
// Marks are in the picture's pixels.
let form, picture, marks, active, isCounted, keepsShape;

const field = (name) => form.elements[name];
const grid = () => GRIDS[field("kind").value];
const size = () => ["columns", "rows"].map((name) => Math.min(Math.max(Number(field(name).value) || 2, 2), MOST_SPACES));

function setSize(...sides) {
  [field("columns").value, field("rows").value] = sides.map((side) => Math.min(Math.max(side, 2), MOST_SPACES));
}

// The picture's left, top, width and height in SVG units.
function frame() {
  if (field("frame").value) return field("frame").value.split(" ").map((value) => value * UNIT);
  const [columns, rows] = size();
  const far = [[columns - 1, 1], [1, rows - 1]].map(grid().centre);
  return [0, 0, ...[0, 1].map((axis) => far[axis][axis] + Math.max(...grid().corners.map((corner) => corner[axis])))];
}

// How many of the picture's own squares lie between the marks: the number whose lines fall best on its upright edges.
function countSquares() {
  const [[left, right], [top, bottom]] = [0, 1].map((axis) => marks.map((mark) => mark[axis]).sort((a, b) => a - b));
  const [width, height] = [Math.min(Math.round(right - left), 1200), 200];
  const pen = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
  pen.imageSmoothingQuality = "high";
  const isLevel = bottom - top < picture.height / 10;
  pen.drawImage(picture, left, isLevel ? 0 : top, right - left, isLevel ? picture.height : bottom - top, 0, 0, width, height);
  const { data } = pen.getImageData(0, 0, width, height);
  const edges = Array.from({ length: width - 1 }, (_, x) => {
    let sum = 0;
    for (let at = 4 * x + 1; at < data.length; at += 4 * width) sum += Math.min(Math.abs(data[at + 4] - data[at]), 30);
    return sum;
  });
  const reach = Math.ceil((4 * width * picture.width) / (right - left) / 1200);
  const near = edges.map((_, x) => edges.slice(Math.max(x - reach, 0), x + reach).reduce((a, b) => a + b, 0));
  const mean = (values) => values.reduce((a, b) => a + b, 0) / values.length;
  const usual = mean(near);
  let best = { count: 1, score: 1.5 * Math.sqrt(mean(near.map((value) => (value - usual) ** 2))) };
  for (let count = 2; count <= Math.min(width / (3 * reach), (MOST_SPACES * (right - left)) / picture.width); count++) {
    const lines = Array.from({ length: count - 1 }, (_, n) => near[Math.round(((n + 1) * width) / count)]);
    const score = (mean(lines) - usual) * Math.sqrt(count - 1);
    if (score > best.score) best = { count, score };
  }
  return best.count;
}

function align() {
  const [first, second] = marks;
  const [across, down] = [0, 1].map((axis) => Math.abs(second[axis] - first[axis]));
  if (across < 4) return;
  const { pitch, corners, centre } = grid();
  const isSquare = field("kind").value === "square";
  if (!isCounted) byId("align-count").value = isSquare ? countSquares() : Math.max(1, Math.round((across / picture.width) * size()[0]));
  // Pixels to an SVG unit. Squares may be a little taller than they are wide.
  const wide = across / Math.max(Number(byId("align-count").value), 1) / pitch[0];
  const rowsBetween = Math.round(down / wide / pitch[1]);
  const scale = [wide, isSquare && rowsBetween > 2 ? down / rowsBetween / pitch[1] : wide];
  // The space whose corner the first mark is on.
  const space = [0, 1].map((axis) => Math.max(Math.floor(first[axis] / scale[axis] / pitch[axis] + 1 - SLIVER), 0));
  const corner = [0, 1].map((axis) => centre(space)[axis] + corners[0][axis] - first[axis] / scale[axis]);
  const extent = [picture.width / scale[0], picture.height / scale[1]];
  field("frame").value = [...corner, ...extent].map((value) => (value / UNIT).toFixed(4)).join(" ");
  setSize(...[0, 1].map((axis) => Math.floor((corner[axis] + extent[axis]) / pitch[axis] + (isSquare ? 1 - SLIVER : 0.1))));
}

// Draws the picture with that point in the middle, at so many pixels of the canvas to one of the picture.
function paint(canvas, [x, y], zoom) {
  const [pen, [left, top, width, height], [columns, rows]] = [canvas.getContext("2d"), frame(), size()];
  pen.resetTransform();
  pen.clearRect(0, 0, canvas.width, canvas.height);
  pen.setTransform(zoom, 0, 0, zoom, canvas.width / 2 - x * zoom, canvas.height / 2 - y * zoom);
  pen.drawImage(picture, 0, 0);
  let outlines = "";
  for (let row = 0; row < rows; row++) for (let column = 0; column < columns; column++) outlines += outlineOf([column, row], grid());
  const [lines, onPicture] = [new Path2D(), new DOMMatrix().scale(picture.width / width, picture.height / height).translate(-left, -top)];
  lines.addPath(new Path2D(outlines), onPicture);
  // While marks are being set, a grid that is not yet right would only be in the way.
  Object.assign(pen, { strokeStyle: marks.length === 1 ? "transparent" : "#00e5ff", lineWidth: 1.3 / zoom });
  pen.stroke(lines);
  marks.forEach(([markX, markY], number) => {
    const arm = 16 / zoom;
    const cross = new Path2D(`M${markX - arm} ${markY}h${2 * arm}M${markX} ${markY - arm}v${2 * arm}`);
    for (const [strokeStyle, thickness] of [["#000", 7], [number === active ? "#ff3d71" : "#ffd54a", 3]]) {
      Object.assign(pen, { strokeStyle, lineWidth: thickness / zoom }).stroke(cross);
    }
  });
}

const wholeZoom = () => 0.97 * Math.min(byId("align-whole").width / picture.width, byId("align-whole").height / picture.height);
const middle = () => [picture.width / 2, picture.height / 2];

// So that a picture which is not aligned is at least not stretched out of shape.
function rowsForShape() {
  const [across, down] = grid().pitch;
  return Math.min(Math.max(Math.round((size()[0] * across * picture.height) / picture.width / down), 2), MOST_SPACES);
}

function show() {
  byId("aligning").hidden = !picture || Boolean(field("no_picture")?.checked);
  if (!picture) return;
  if (marks.length === 2) align();
  else if (keepsShape) field("rows").value = rowsForShape();
  paint(byId("align-whole"), middle(), wholeZoom());
  paint(byId("align-close"), marks[active] ?? middle(), 5 * wholeZoom());
  for (const button of form.querySelectorAll("[data-mark], [data-nudge]")) button.disabled = marks.length <= (button.dataset.mark ?? 0);
  for (const button of form.querySelectorAll("[data-mark]")) button.setAttribute("aria-pressed", Number(button.dataset.mark) === active && marks.length > 0);
  byId("align-count").disabled = marks.length < 2;
  byId("align-advice").textContent = [
    `If the blue grid does not lie on the picture’s own, click ${WHAT_TO_MARK[field("kind").value]}.`,
    "Now click the second.",
    `That makes ${size().join(" × ")} spaces. If the lines drift, correct the number between the marks, or nudge a mark.`,
  ][marks.length];
}

function start(bitmap) {
  [picture, marks, active, isCounted] = [bitmap, [], 0, false];
  show();
}

function setMark(point) {
  active = marks.length < 2 ? marks.length : Number(between(point, marks[1]) < between(point, marks[0]));
  marks[active] = point;
  // What was counted between two marks far from these no longer holds.
  isCounted = false;
  show();
  isCounted = marks.length === 2;
}

function nudge(step, times = 1) {
  if (!marks[active]) return;
  const pixels = times * Math.max(0.5, picture.width / 2400);
  marks[active] = marks[active].map((value, axis) => value + step[axis] * pixels);
  show();
}

async function onFile(file) {
  const isMapFile = MAP_FILE.test(file?.name ?? "");
  form.toggleAttribute("data-map-file", isMapFile);
  if (isMapFile && field("fog")?.value === "off") field("fog").value = "sight";
  if (!file) return open(form);
  field("frame").value = "";
  // The browser may not know the format. It can then be aligned once the server has read it.
  const bitmap = isMapFile ? null : await createImageBitmap(file).catch(() => null);
  const sizes = [...file.name.matchAll(SIZE_IN_NAME)].map((found) => found.slice(1).map(Number));
  const named = sizes.find((sides) => sides.every((side) => side >= 2 && side <= MOST_SPACES));
  if (named) {
    setSize(...named);
    const hasSquares = bitmap && Math.abs((bitmap.width / bitmap.height) * (named[1] / named[0]) - 1) < 0.02;
    if (hasSquares) field("kind").value = "square";
  }
  keepsShape = Boolean(bitmap) && !named && "new" in form.dataset;
  start(bitmap);
}

async function open(opened) {
  [form, keepsShape] = [opened, false];
  field("frame").value = field("frame").defaultValue;
  start(null);
  const response = form.dataset.picture && (await fetch(form.dataset.picture).catch(() => null));
  const bitmap = response?.ok && (await createImageBitmap(await response.blob()).catch(() => null));
  if (bitmap && form === opened && !field("picture").files.length) start(bitmap);
}

export function wireMapSetup() {
  const body = byId("dialog-body");
  new MutationObserver(() => byId("map-form") && byId("map-form") !== form && open(byId("map-form"))).observe(body, { childList: true });
  const on = (type, handle, options) => body.addEventListener(type, (event) => event.target.closest("#map-form") && handle(event), options);
  // Before uploads.js looks at the size, since a map file may be larger than a picture.
  on("change", ({ target: { files, dataset } }) => {
    if (!files) return;
    dataset.pictureLimit ??= JSON.stringify([dataset.mostBytes, dataset.tooLarge]);
    const isMapFile = MAP_FILE.test(files[0]?.name ?? "");
    [dataset.mostBytes, dataset.tooLarge] = isMapFile ? [dataset.mapFileBytes, dataset.mapFileTooLarge] : JSON.parse(dataset.pictureLimit);
    setTimeout(() => onFile(field("picture").files[0]));
  });
  on("input", ({ target }) => {
    if (target.files) return;
    if (target.name === "kind") isCounted = false;
    // A size that is typed stands, and the picture stays where it is.
    if (["columns", "rows"].includes(target.name)) marks = [];
    if (target.name === "rows" || field("frame").value) keepsShape = false;
    show();
  });
  on("click", ({ target, clientX, clientY }) => {
    if (target.id === "align-whole") {
      const box = target.getBoundingClientRect();
      const offset = [(clientX - box.left) / box.width - 0.5, (clientY - box.top) / box.height - 0.5];
      setMark(middle().map((value, axis) => value + (offset[axis] * [target.width, target.height][axis]) / wholeZoom()));
    } else if (target.dataset.mark) {
      active = Number(target.dataset.mark);
      show();
    } else if (target.dataset.nudge) nudge(target.dataset.nudge.split(",").map(Number));
    else if (target.id === "align-again") {
      field("frame").value = "";
      start(picture);
    }
  });
  on("keydown", (event) => {
    if (event.target.id !== "align-whole" || !(event.key in ARROWS || event.key === "Enter")) return;
    event.preventDefault();
    if (event.key in ARROWS) nudge(ARROWS[event.key], event.shiftKey ? 10 : 1);
    else if (marks.length < 2) setMark(middle().map((value) => value * (marks.length ? 1.8 : 0.2)));
  });
}

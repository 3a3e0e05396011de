// Where spaces are, as the server draws them. Flat-topped hexes are pointed ones with columns and rows swapped.

export const UNIT = 40; // SVG units to a space.
const RADIUS = UNIT / Math.sqrt(3);
const swapped = ([a, b]) => [b, a];

const square = {
  centre: ([column, row]) => [(column + 0.5) * UNIT, (row + 0.5) * UNIT],
  corners: [[-20, -20], [20, -20], [20, 20], [-20, 20]],
  pitch: [UNIT, UNIT],
  distance: (a, b) => Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1])),
};
const hex = {
  centre: ([column, row]) => [(column + 0.5 + (row & 1) / 2) * UNIT, RADIUS * (1 + 1.5 * row)],
  corners: [[0, -RADIUS], [20, -RADIUS / 2], [20, RADIUS / 2], [0, RADIUS], [-20, RADIUS / 2], [-20, -RADIUS / 2]],
  pitch: [UNIT, 1.5 * RADIUS],
  distance(a, b) {
    const [slant, down] = [a[0] - (a[1] >> 1) - b[0] + (b[1] >> 1), a[1] - b[1]];
    return Math.max(...[slant, down, slant + down].map(Math.abs));
  },
};
const flat = {
  centre: (space) => swapped(hex.centre(swapped(space))),
  corners: hex.corners.map(swapped),
  pitch: swapped(hex.pitch),
  distance: (a, b) => hex.distance(swapped(a), swapped(b)),
};
export const GRIDS = { square, hex, "flat-hex": flat };

export const layout = () => document.getElementById("map-pieces").dataset;
export const grid = () => GRIDS[layout().kind];
export const centreOf = (space) => grid().centre(space);
export const holds = ([column, row]) => column >= 0 && row >= 0 && column < layout().columns && row < layout().rows;
export const numbers = (text) => text.split(",").map(Number);
export const between = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
export const nearest = (things, away) => things.reduce((best, each) => (away(each) < away(best) ? each : best), things[0]);

export function cornersOf(space, of = grid()) {
  const [x, y] = of.centre(space);
  return of.corners.map(([across, down]) => [x + across, y + down]);
}

export const edgesOf = (space) => cornersOf(space).map((corner, n, all) => [corner, all[(n + 1) % all.length]]);
export const outlineOf = (space, of) => `M${cornersOf(space, of).flat().map((value) => value.toFixed(1))}z`;

// Those of the map that are at and next to a point.
export function spacesNear(point) {
  const [column, row] = point.map((value, axis) => Math.floor(value / grid().pitch[axis]));
  const steps = [-2, -1, 0, 1, 2];
  return steps.flatMap((down) => steps.map((across) => [column + across, row + down])).filter(holds);
}

// The space whose centre is nearest, if the point is on the map.
export function spaceAt(point) {
  const away = (space) => between(centreOf(space), point);
  const space = nearest(spacesNear(point), away);
  return space && away(space) < UNIT * 0.75 ? space : null;
}

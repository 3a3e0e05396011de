// Keeps what lies under the pieces up to date: the terrain, or only the tiles of it that have changed, and the fog's shade.

import { layout, outlineOf, UNIT } from "./map-grid.js";
import { beside } from "./stream.js";

const RETRY_MS = 2000;

const terrain = document.getElementById("map-terrain");
export const fog = () => document.getElementById("map-fog")?.dataset ?? {};
// On the GM's screen only.
export const asPlayers = () => terrain.parentElement.hasAttribute("data-as-players");
let loaded, loading, shaded;

async function fetched(query) {
  const response = await fetch(beside("terrain/", { ...query, ...(asPlayers() && { as: "players" }) })).catch(() => null);
  return response?.ok ? response.text().catch(() => null) : null;
}

function swapTiles(numbers, html) {
  const fresh = document.createElementNS(terrain.namespaceURI, "g");
  fresh.innerHTML = html;
  for (const layer of terrain.querySelectorAll("[data-layer]")) {
    for (const number of numbers) {
      const old = layer.querySelectorAll(`[data-tile="${number}"]`);
      const tile = fresh.querySelector(`[data-layer="${layer.dataset.layer}"] [data-tile="${number}"]`);
      const dropOld = () => old.forEach((each) => each.remove());
      if (tile) layer.append(tile);
      // The floor would flash bare while its picture loads.
      const picture = tile?.querySelector("image");
      for (const type of picture ? ["load", "error"] : []) picture.addEventListener(type, dropOld);
      if (!picture) dropOld();
    }
  }
}

// Resolves to whether all is well.
async function load() {
  const { version } = layout();
  if (!version) return true;
  const wanted = `${version} ${asPlayers()}`;
  if (loaded !== wanted) {
    const html = await fetched({ v: version });
    if (html === null) return false;
    [terrain.innerHTML, loaded, shaded] = [html, wanted, undefined];
    return true;
  }
  const versions = ((asPlayers() ? fog().playersTiles : fog().tiles) ?? "").split(",");
  const showing = new Map([...terrain.querySelectorAll("[data-version]")].map(({ dataset }) => [Number(dataset.tile), dataset.version]));
  const stale = [...versions.keys()].filter((number) => versions[number] !== (showing.get(number) ?? ""));
  const html = stale.length ? await fetched({ tiles: stale }) : "";
  if (html) swapTiles(stale, html);
  return html !== null;
}

// Squares are joined along their rows.
function pathOf(mask = "") {
  const bytes = atob(mask.replace(/(.)\((\d+)\)/g, (_, letter, times) => letter.repeat(times)));
  const [columns, isSquare] = [Number(layout().columns), layout().kind === "square"];
  const has = (bit) => (bytes.charCodeAt(bit >> 3) >> (bit & 7)) & 1;
  let path = "";
  for (let bit = 0; bit < 8 * bytes.length; bit++) {
    if (!has(bit)) continue;
    const [column, row] = [bit % columns, Math.floor(bit / columns)];
    let run = 1;
    for (; isSquare && column + run < columns && has(bit + 1); bit++) run++;
    path += isSquare ? `M${column * UNIT} ${row * UNIT}h${run * UNIT}v${UNIT}h${-run * UNIT}z` : outlineOf([column, row]);
  }
  return path;
}

function shade() {
  const { mode, inSight, unseen } = fog();
  const [remembered, now] = [document.getElementById("map-remembered"), `${mode} ${inSight} ${unseen}`];
  if (!remembered || !mode || now === shaded) return;
  shaded = now;
  const everything = `M-${UNIT}-${UNIT}H${Number(layout().width) + UNIT}V${Number(layout().height) + UNIT}H-${UNIT}z`;
  remembered.setAttribute("d", mode === "off" ? "" : everything + pathOf(inSight));
  document.getElementById("map-unseen").setAttribute("d", pathOf(unseen));
}

// One load at a time. A board that comes meanwhile is seen to straight after.
export async function followTerrain() {
  shade();
  if (loading) return void (loading.again = true);
  const mine = (loading = {});
  const isWell = await load();
  loading = null;
  shade();
  if (mine.again || !isWell) setTimeout(followTerrain, isWell ? 0 : RETRY_MS);
}

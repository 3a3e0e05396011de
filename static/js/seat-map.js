// The map on a phone: it keeps whoever is moving in view. It is fetched only when the map is first seen.

import { onNewTurn } from "./board.js";
import { centreOf, numbers } from "./map-grid.js";
import { wireMapPlay } from "./map-play.js";
import { closeInOn, isFitted, keepInView, wireMapView, zoom } from "./map-view.js";

const isExploring = () => document.getElementById("panel").dataset.turnToken.startsWith("exploring");
const isUp = () => document.body.dataset.tab === "map";

// The space of whoever has the turn, if that is this player's, or of the one whom they explore with.
function mover() {
  const explorer = isExploring() && document.getElementById(`piece-${document.getElementById("map-overlay").dataset.mover}`);
  const piece = explorer || (document.querySelector(".banner.yours") && document.querySelector(".piece.current"));
  return piece && numbers(piece.dataset.space);
}

function frame() {
  if (isUp() && mover()) closeInOn(mover());
  else if (document.getElementById("map-pieces").dataset.version) zoom("fit");
}

let lastAt, wantsAll;

function follow() {
  const at = isUp() && mover();
  // As more is explored, a view that fits all of it would grow too small to tap.
  if (at && isExploring() && (!lastAt || (isFitted() && !wantsAll))) closeInOn(at);
  else if (at && `${at}` !== `${lastAt}`) keepInView(centreOf(at), isExploring() ? 5 : 3);
  lastAt = at;
}

if (document.getElementById("draft")) {
  wireMapPlay();
  onNewTurn(() => isUp() && mover() && closeInOn(mover()));
  document.addEventListener("click", ({ target }) => target.closest("[data-zoom], [data-show]") && (wantsAll = target.dataset.zoom === "fit"));
  // After the map's own listener, which lays out a map that has just arrived.
  document.addEventListener("drawn", follow);
} else wireMapView();
document.addEventListener("tab-shown", frame);
frame();
follow();

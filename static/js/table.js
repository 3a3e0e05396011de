import { watch } from "./board.js";
import "./handout.js";
import { numbers } from "./map-grid.js";
import { closeInOn, svg, wireMapView, zoom } from "./map-view.js";
import "./round-clock.js";

// While it follows the action, this many spaces fit down the screen.
const ROWS_SHOWN = 11;
let places = new Map();
let followed;

// Whoever has the turn or, between turns, whoever moved last.
function followAction() {
  const pieces = [...svg.querySelectorAll(".piece")];
  const moved = pieces.find(({ id, dataset }) => places.has(id) && places.get(id) !== dataset.space);
  places = new Map(pieces.map(({ id, dataset }) => [id, dataset.space]));
  if (!pieces.length) return;
  if (!document.getElementById("roll-call").classList.contains("follows")) {
    if (followed) zoom("fit");
    followed = undefined;
    return;
  }
  followed = svg.querySelector(".piece.current") ?? moved ?? (followed?.isConnected ? followed : pieces[0]);
  // A ping has the view for as long as it shows.
  if (!svg.querySelector(".ping")) closeInOn(numbers(followed.dataset.space), svg.clientHeight / ROWS_SHOWN);
}

// With no network there is no address for the code to hold.
document.addEventListener("error", ({ target }) => target.closest?.(".join-code")?.remove(), true);
wireMapView();
document.addEventListener("drawn", followAction);
svg.addEventListener("pinged", followAction);
followAction();
watch();

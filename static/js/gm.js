import { wireDialogs } from "./dialogs.js";
import { wireDice } from "./dice.js";
import { followCurrentRow } from "./draw.js";
import { goLive } from "./exchange.js";
import { wireKeys } from "./keys.js";
import { wireMapPlay } from "./map-play.js";
import { wireReordering } from "./reorder.js";
import { wireControls } from "./orders.js";

// The order is the same for every GM screen, while the target is this screen's own.
function markTargets() {
  const targets = document.getElementById("panel").dataset.targets.split(" ");
  for (const element of document.querySelectorAll("[data-combatant]")) {
    element.toggleAttribute("data-targeted", targets.includes(element.dataset.combatant));
  }
}

document.addEventListener("drawn", markTargets);
markTargets();
followCurrentRow();
wireControls();
wireDice();
wireKeys();
wireDialogs();
wireMapPlay();
wireReordering();
goLive();

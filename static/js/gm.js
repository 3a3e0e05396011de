import { followCurrentRow, goLive, refresh } from "./board.js";
import { wireColumn } from "./column.js";
import { wireControls, wireFolds } from "./controls.js";
import { wireDialogs } from "./dialogs.js";
import { wireDice } from "./dice.js";
import { wireHints } from "./hints.js";
import { wireKeys } from "./keys.js";
import { wireMapBuild } from "./map-build.js";
import { wireMapPlay } from "./map-play.js";
import { wireMapSetup } from "./map-setup.js";
import { wireReordering } from "./reorder.js";
import "./terms.js";

// A link can open an amendment. A reload should not open it again.
history.replaceState(null, "", location.pathname);
followCurrentRow();
wireControls();
wireDice();
wireKeys();
wireDialogs();
wireMapPlay();
wireMapBuild();
wireMapSetup();
wireReordering();
wireFolds();
wireColumn();
wireHints();
// A long amendment is worked out a slice at a time. Only a reply puts the mark back, so an error ends the asking.
document.addEventListener("drawn", () => {
  const unfinished = document.querySelector("[data-unfinished]");
  unfinished?.removeAttribute("data-unfinished");
  if (unfinished) refresh();
});
goLive();

import { wireDialogs } from "./dialogs.js";
import { wireDice } from "./dice.js";
import { followCurrentRow } from "./draw.js";
import { goLive } from "./exchange.js";
import { wireKeys } from "./keys.js";
import { wireMapPlay } from "./map-play.js";
import { wireReordering } from "./reorder.js";
import { wireControls } from "./orders.js";
import { followTargets } from "./targets.js";

// A link can open an amendment. A reload should not open it again.
history.replaceState(null, "", location.pathname);

followTargets();
followCurrentRow();
wireControls();
wireDice();
wireKeys();
wireDialogs();
wireMapPlay();
wireReordering();
goLive();

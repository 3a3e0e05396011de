import { wireDialogs } from "./dialogs.js";
import { wireDice } from "./dice.js";
import { followCurrentRow } from "./draw.js";
import { goLive } from "./exchange.js";
import { wireKeys } from "./keys.js";
import { wireMapPlay } from "./map-play.js";
import { wireReordering } from "./reorder.js";
import { wireControls } from "./orders.js";
import { followTargets } from "./targets.js";

followTargets();
followCurrentRow();
wireControls();
wireDice();
wireKeys();
wireDialogs();
wireMapPlay();
wireReordering();
goLive();

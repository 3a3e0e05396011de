import { draw, followCurrentRow } from "./draw.js";
import { listen } from "./stream.js";

followCurrentRow();
listen(draw);

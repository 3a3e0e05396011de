import { goLive } from "./board.js";
import { showNotice } from "./notice.js";

document.addEventListener("htmx:response:error", ({ detail }) => showNotice(detail.ctx.text));
// A morph leaves a menu as the user last had it.
document.addEventListener("drawn", () => {
  for (const menu of document.querySelectorAll("select[data-value]")) menu.value = menu.dataset.value;
});
goLive();

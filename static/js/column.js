// The GM's column of log, card and notes. With no map, the card is under the action instead.

import { onNewTurn } from "./board.js";

const page = document.body;
const hasMap = () => Boolean(document.getElementById("map-pieces").dataset.version);
const turn = () => document.getElementById("panel").dataset.turnToken;
// The turn in which a click brought the card up. The log comes back after it.
let lookedIn;
let cardOf;
let wantsFolded = Boolean(localStorage.getItem("folded"));

// Setting scrollTop lays the page out there and then, so it is left alone where nobody has scrolled.
const scrolled = new WeakSet();
const toTop = (pane) => scrolled.delete(pane) && (pane.scrollTop = 0);

// It stays open while anything in it waits for an answer.
function fold(wanted) {
  wantsFolded = wanted;
  const folded = wanted && !document.querySelector(".inbox :is(.message, .request, .asking)");
  page.toggleAttribute("data-folded", folded);
  document.getElementById("fold-column").setAttribute("aria-expanded", !folded);
}

function show(pane) {
  page.dataset.pane = pane;
  for (const tab of document.querySelectorAll("button[data-pane]")) tab.setAttribute("aria-pressed", tab.dataset.pane === pane);
}

function open(pane) {
  if (pane === "card" && !hasMap()) return;
  show(pane);
  fold(false);
}

function look() {
  if (page.dataset.pane !== "card") lookedIn = turn();
  open("card");
}

function arrange() {
  fold(wantsFolded);
  const { side, several } = document.getElementById("panel").dataset;
  if (page.dataset.side !== side) page.dataset.side = side;
  page.toggleAttribute("data-several", several !== undefined);
  page.toggleAttribute("data-amending", Boolean(document.getElementById("amending")));
  page.toggleAttribute("data-owed", Boolean(document.querySelector("#dice .owed-check")));
  const [details, place] = [document.getElementById("details"), document.querySelector(hasMap() ? "#panes" : ".middle")];
  if (details.parentElement !== place) place.append(details);
  // Another's card starts at its name.
  const who = document.getElementById("selected")?.dataset.of;
  if (who !== cardOf) toTop(details);
  cardOf = who;
  if (page.dataset.pane === "card" && (!hasMap() || (lookedIn && lookedIn !== turn()))) show("log");
  if (lookedIn !== turn()) lookedIn = undefined;
}

export function wireColumn() {
  document.addEventListener("drawn", arrange);
  document.addEventListener("card-wanted", look);
  // Whoever has scrolled back to an older line is brought up to date by the next turn.
  onNewTurn(() => toTop(document.getElementById("log-lines")));
  document.addEventListener("scroll", ({ target }) => scrolled.add(target), true);
  document.addEventListener("click", ({ target }) => {
    const tab = target.closest("button[data-pane]");
    if (tab || target.id === "to-card") {
      lookedIn = undefined;
      open(tab?.dataset.pane ?? (page.dataset.pane === "card" ? "log" : "card"));
    } else if (target.closest("[hx-post]")?.matches(".combatant, .member, #select-several")) {
      look();
    } else if (target.closest("#fold-column")) {
      fold(!wantsFolded);
      localStorage.setItem("folded", wantsFolded ? "on" : "");
    }
  });
  htmx.registerExtension("several", {
    htmx_config_request(control, { ctx }) {
      const { ctrlKey, metaKey, shiftKey } = ctx.sourceEvent ?? {};
      if (!control.matches(".combatant, .health") || !(ctrlKey || metaKey || shiftKey)) return;
      ctx.request.body.set("pick.several", "on");
      // Whoever’s hit points were clicked first is one of them.
      const { selected, several } = document.getElementById("panel").dataset;
      if (control.matches(".health") && selected && several === undefined) ctx.request.body.set(`pick.selected:${selected}`, "on");
    },
  });
}

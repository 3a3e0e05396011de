// Keyboard play. A control claims a key with data-key.

import { goToAmount, numberBox, wireAmounts } from "./amounts.js";
import { closeFace, isHabitualEnter, noteSent, removeFaces, sendTypedFaces, typeDigit } from "./dice.js";
import { enqueue, isBusy, post } from "./requests.js";

const ARROWS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };
const SIGNS = ["?", "[", "]"];
const BRACKETS = { BracketLeft: "[", BracketRight: "]" };
const WITH_CTRL = { Z: "Z", "Shift+Z": "Shift+Z", Y: "Shift+Z" };

function isTyping(element) {
  return element.matches("textarea, select, input:not([type=checkbox])") && !element.closest("label.by-face");
}

// What is printed on a key counts, if it means something here. If not, its place does: Russian's letters, AZERTY's digits.
function characterOf({ key, code, shiftKey }) {
  if (/^[a-z\d]$/i.test(key) || SIGNS.includes(key)) return key;
  if (/^Digit\d$/.test(code) && !shiftKey) return code.at(-1);
  const otherAlphabet = /^[\p{L}\p{M}]+$/u.test(key) && !/\p{Script=Latin}/u.test(key);
  return (otherAlphabet && (BRACKETS[code] ?? code.match(/^Key([A-Z])$/)?.[1])) || key;
}

// Nothing, for a shortcut that is the browser's.
function nameOf(event) {
  const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
  // Windows reports AltGr as Ctrl and Alt, and a Mac's Option is Alt.
  if (altKey || event.getModifierState?.("AltGraph")) return SIGNS.includes(key) && !metaKey ? key : "";
  const character = characterOf(event);
  const name = /^[a-z]$/i.test(character) ? (shiftKey ? "Shift+" : "") + character.toUpperCase() : character;
  if (metaKey) return name.endsWith("Z") ? name : "";
  return ctrlKey ? (WITH_CTRL[name] ?? "") : name;
}

function press(name) {
  const control = document.querySelector(`[data-key="${CSS.escape(name)}"]:enabled`);
  if (!control) return;
  const poster = control.closest("form[hx-post]") ?? control;
  return poster.matches("[hx-post]") ? post({}, poster) : control.click();
}

function moveTarget(step) {
  const menu = document.getElementById("menu-target");
  if (!menu?.length) return;
  return post({ "pick.target": menu.options[(menu.selectedIndex + step + menu.length) % menu.length].value });
}

async function onKey(name) {
  const box = numberBox();
  if (box && /^\d$/.test(name)) return void (box.value += name);
  if (box?.value && name === "Backspace") return void (box.value = box.value.slice(0, -1));
  if (box?.value && name === "Enter") return box.form.requestSubmit(box.form.querySelector("button"));
  if (name === "X" && document.querySelector(".amount")) return goToAmount();
  if (/^\d$/.test(name)) return typeDigit(name);
  if (name === " ") return closeFace();
  if (name === "Enter" && (await closeFace())) return;
  const habitual = isHabitualEnter();
  if (name in ARROWS) return moveTarget(ARROWS[name]);
  if (name === "Enter" && (habitual || (await sendTypedFaces()))) return;
  if (name === "Backspace" && removeFaces(1)) return;
  const menu = document.querySelector(".dropdown[open]");
  if (name === "Escape" && menu) return menu.removeAttribute("open");
  if (name === "Escape" && removeFaces(Infinity)) return;
  if (name === "Escape" && document.documentElement.hasAttribute("data-unfolded")) return document.documentElement.removeAttribute("data-unfolded");
  if (name === "Escape" && !document.querySelector('[data-key="Escape"]')) return post({ clear: "" });
  return press(name);
}

function listActionKeys() {
  const rows = [...document.querySelectorAll(".actions [data-key]")].map((action) => {
    const [row, term, key, meaning] = ["div", "dt", "kbd", "dd"].map((tag) => document.createElement(tag));
    key.textContent = action.dataset.key;
    meaning.textContent = [...action.childNodes].map((node) => node.nodeValue).join("").trim();
    term.append(key);
    row.append(term, meaning);
    return row;
  });
  document.getElementById("action-keys")?.replaceChildren(...rows);
}

export function wireKeys() {
  wireAmounts(noteSent);
  document.addEventListener("click", ({ target }) => target.closest('[data-open="keys-dialog"]') && listActionKeys());
  document.addEventListener("keydown", (event) => {
    const { target } = event;
    const name = nameOf(event);
    if (event.defaultPrevented || !name || document.querySelector("dialog[open]")) return;
    // The forms for dice and checks have their own use for every key.
    if (target.matches(".aside :is(input, select):not(.entry *)")) return;
    if (name === "Enter" && target.matches("input[hx-post]")) return target.blur();
    // While earlier keys are still in line for a number's box, these follow them.
    const isBehind = isBusy() && target === numberBox() && /^(\d|Enter)$/.test(name);
    if (!isBehind && (target.matches("select") ? !/^(Enter|\d)$/.test(name) : isTyping(target))) return;
    // A held Enter or Space would press a focused button again and again.
    if (event.repeat && !(name in ARROWS)) return name !== "Tab" && event.preventDefault();
    if (name === "Enter" && target.matches("button, a, summary")) return;
    if (name in ARROWS && target.matches(".log")) return;
    if (name === " " && (target.matches("button, a, summary, [type=checkbox]") || !document.querySelector(".entry"))) return;
    if (!/^(\d| |(Shift\+)?[A-Z]|[?[\]]|Enter|Escape|Backspace|Arrow\w+)$/.test(name)) return;
    event.preventDefault();
    // The keys that follow G are for the map, so it cannot wait its turn.
    if (name === "G") press(name);
    else enqueue(() => onKey(name));
  });
}

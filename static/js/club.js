// Keeps a page of the lobby up to date: it fetches itself again when the stream no longer lists its stamp.

import "./round-clock.js";
import "./second-press.js";

let requests = 0;
let typed = [];

function catchUp() {
  const [own, current] = [document.getElementById("club-stamp"), document.getElementById("news")?.dataset.club];
  if (own && current && !requests && !current.split(" ").includes(own.dataset.stamp)) own.dispatchEvent(new Event("outdated"));
}

document.addEventListener("drawn", catchUp);
// For a change that came while a request was out, or one that failed.
setInterval(() => document.hidden || catchUp(), 1000);
document.addEventListener("htmx:before:request", () => requests++);
document.addEventListener("htmx:finally:request", () => (requests = Math.max(requests - 1, 0)));

// A morph leaves a control as its user last had it. The server's word holds, but for what is still to be sent.
document.addEventListener("htmx:before:swap", ({ detail }) => {
  const sent = detail.ctx.sourceElement;
  typed = [...document.querySelectorAll("[data-kept], .terms input:focus")].filter(({ form }) => form !== sent).map((each) => [each, each.value]);
});
document.addEventListener("htmx:after:swap", () => {
  for (const form of document.querySelectorAll("#club form[hx-post]")) form.reset();
  for (const [control, value] of typed) control.value = value;
});

// Leaving a box to press Ready sends what was typed in it. Ready waits for that, or it would be for the terms as they were.
let isSavingTerms, isReadyWaiting;
document.addEventListener("change", ({ target }) => (isSavingTerms ||= target.matches(".terms :valid")), true);
document.addEventListener("click", (event) => {
  if (!isSavingTerms || !event.target.matches('[value="ready"]')) return;
  event.preventDefault();
  isReadyWaiting = true;
});
document.addEventListener("htmx:finally:request", ({ detail }) => {
  if (detail.ctx.request.body?.get?.("do") !== "terms") return;
  const ready = isReadyWaiting && !document.querySelector("#said .error") && document.querySelector('[value="ready"]');
  isSavingTerms = isReadyWaiting = false;
  if (ready) ready.form.requestSubmit(ready);
});

document.addEventListener("htmx:error", () => {
  const words = "Roundkeeper cannot be reached, so that may not have been done. Try again.";
  document.getElementById("said").replaceChildren(Object.assign(document.createElement("p"), { className: "message error", textContent: words }));
});
// Its squad has been deleted, say. The page itself explains.
document.addEventListener("htmx:response:error", () => location.reload());

// The clipboard's own interface needs https, which a laptop does not have.
document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-copies]");
  if (!button) return;
  const text = document.getElementById(button.dataset.copies);
  text.closest("details").open = true;
  getSelection().selectAllChildren(text);
  if (document.execCommand("copy")) button.lastChild.textContent = "Copied";
});

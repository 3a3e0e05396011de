// Filters a line-up as its search box is typed in. A row that has been filled in is never drawn again, so no count is lost.

const PAUSE_MS = 150;
const NOBODY = "Nobody has that in their name.";
let asking;

// As `searchable` does on the server.
const plain = (text) => text.replace(/[’‘ʼ`´]/g, "'").toLowerCase().toUpperCase().normalize("NFKD").replace(/\p{M}/gu, "");
const rowsOf = (list) => [...list.querySelectorAll("[data-name]")];
const isFilled = (row) => [...row.querySelectorAll("input, select")].some((field) => (field.type === "checkbox" ? field.checked : field.value));
const say = (picker, words) => (picker.querySelector(".picker-remark").textContent = words);

function matches(picker) {
  const words = plain(picker.querySelector(".finder").value).split(/\s+/);
  return rowsOf(picker).filter((row) => words.every((word) => plain(row.dataset.name).includes(word)));
}

function filter(picker) {
  const found = new Set(matches(picker));
  for (const row of rowsOf(picker)) row.hidden = !found.has(row) && !("changed" in row.dataset);
  return found.size;
}

function merge(list, fresh) {
  const wanted = new Set(rowsOf(fresh).map((row) => row.id));
  // A post can have only so many fields.
  for (const row of rowsOf(list)) if (!wanted.has(row.id) && !isFilled(row) && !("changed" in row.dataset)) row.remove();
  let next = null;
  for (const row of rowsOf(fresh).reverse()) next = document.getElementById(row.id) ?? list.insertBefore(row, next);
}

// For a roster that is too long to be listed whole.
async function fetchMore(picker, search) {
  asking?.abort();
  const { signal } = (asking = new AbortController());
  await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  try {
    const response = await fetch(`${picker.dataset.more}?${new URLSearchParams({ q: search })}`, { signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    for (const list of picker.querySelectorAll("ul")) merge(list, page.getElementById(list.id));
    filter(picker);
    say(picker, page.querySelector(".picker-remark").textContent);
  } catch {
    if (!signal.aborted) say(picker, "Roundkeeper cannot be reached, so only part of the list was searched.");
  }
}

document.addEventListener("input", ({ target }) => {
  const picker = target.closest(".picker");
  if (!picker) return;
  if (!target.matches(".finder")) return void (target.closest("[data-name]").dataset.changed = "");
  const found = filter(picker);
  if (picker.dataset.more) fetchMore(picker, target.value);
  else say(picker, found ? "" : NOBODY);
});

// Enter goes to the first match: to a template's count for the second side, where foes are.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !event.target.matches(".picker .finder")) return;
  event.preventDefault();
  matches(event.target.closest(".picker"))[0]?.querySelector('select, [name$="_b"]').focus();
});

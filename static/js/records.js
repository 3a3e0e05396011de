// The pages around the fights work without this.

import { checkUploadSizes } from "./uploads.js";

checkUploadSizes((input, text) => {
  input.setCustomValidity(text);
  input.reportValidity();
  for (const type of ["change", "blur"]) input.addEventListener(type, () => input.setCustomValidity(""), { once: true });
});

document.addEventListener("click", (event) => {
  if (event.target.closest("[data-print]")) print();
  const question = event.target.closest("[data-confirm]")?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// Chips of one group rule each other out.
document.addEventListener("input", ({ target }) => {
  for (const other of document.querySelectorAll("[data-group]")) {
    if (other !== target && other.dataset.group === target.dataset.group) other.checked = false;
  }
});

// A notice can call someone away in the middle of a form.
let isTypedIn = false;
document.addEventListener("input", ({ target }) => (isTypedIn ||= Boolean(target.closest("form:has(.form-end)"))));
document.addEventListener("click", (event) => {
  if (isTypedIn && event.target.closest(".news a") && !confirm("What you have typed here is not saved. Leave it?")) event.preventDefault();
});

// On a phone, the field that was refused can be screens away.
if (!document.querySelector(".clashes")) document.querySelector(".is-invalid")?.scrollIntoView({ block: "center" });

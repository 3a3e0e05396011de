// A tap on a keyword shows its rule.
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

document.addEventListener("click", ({ target }) => {
  const term = target.closest("[data-rule]");
  if (!term) return;
  const dialog = element("dialog", { className: "rule", onclick: () => dialog.close(), onclose: () => dialog.remove() });
  dialog.setAttribute("aria-label", term.textContent);
  dialog.append(
    element("h2", { textContent: term.textContent }),
    element("p", { textContent: term.dataset.rule }),
    element("button", { className: "button", textContent: "Close" }),
  );
  document.body.appendChild(dialog).showModal();
});

// Puts the server's fragments on the page. Each names its own place with hx-swap-oob.

export async function draw(html) {
  const focused = document.activeElement;
  await htmx.swap({ text: html, sourceElement: document.body, target: document.body, swap: "none" });
  // A morph that moves a row can drop its focus.
  if (focused?.isConnected && document.activeElement === document.body) focused.focus({ preventScroll: true });
  document.dispatchEvent(new Event("drawn"));
}

export function followCurrentRow() {
  let followed;
  const follow = () => {
    const row = document.querySelector('.order [aria-current="true"]');
    const list = row?.closest(".scroller");
    if (list && row.id !== followed && list.scrollHeight > list.clientHeight) row.scrollIntoView({ block: "nearest" });
    followed = row?.id;
  };
  document.addEventListener("drawn", follow);
  follow();
}

// Puts the server's fragments on the page. Each names its own place with hx-swap-oob.

// A step leaves most rows and the log as they were. Parsing and comparing them again would be most of its cost.
const KEEPABLE = /<!--keep-->(<(\w+) id="([^"]+)"[^]*?)<!--\/keep-->/g;
const showing = new Map();

htmx.registerExtension("keep", { htmx_before_morph_node: (_, { newNode }) => !newNode.hasAttribute?.("data-unchanged") });

function withoutUnchanged(html) {
  return html.replace(KEEPABLE, (_, markup, tag, id) => {
    if (showing.get(id) === markup && document.getElementById(id)) return `<${tag} id="${id}" data-unchanged></${tag}>`;
    showing.set(id, markup);
    return markup;
  });
}

export async function draw(html) {
  const focused = document.activeElement;
  await htmx.swap({ text: withoutUnchanged(html), sourceElement: document.body, target: document.body, swap: "none" });
  // A morph that moves a row can drop its focus.
  if (focused !== document.body && focused?.isConnected && document.activeElement === document.body) focused.focus({ preventScroll: true });
  document.dispatchEvent(new Event("drawn"));
}

export function followCurrentRow() {
  let followed;
  const follow = () => {
    const row = document.querySelector('.order [aria-current="true"]');
    const list = row?.closest(".scroller");
    // Measuring now would lay the page out a second time.
    if (list && row.id !== followed) requestAnimationFrame(() => list.scrollHeight > list.clientHeight && row.scrollIntoView({ block: "nearest" }));
    followed = row?.id;
  };
  document.addEventListener("drawn", follow);
  follow();
}

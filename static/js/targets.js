// The order and the map are the same for a whole audience, while the target is this screen's own.

export function followTargets() {
  const mark = () => {
    const targets = document.getElementById("panel").dataset.targets.split(" ");
    for (const element of document.querySelectorAll("[data-combatant]")) {
      element.toggleAttribute("data-targeted", targets.includes(element.dataset.combatant));
    }
  };
  document.addEventListener("drawn", mark);
  mark();
}

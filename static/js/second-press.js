// An answered notice or check makes way for the next, whose button then lies under the second half of a double click.
const SECOND_PRESS_MS = 500;
let lastPress = {};
addEventListener(
  "click",
  (event) => {
    if (!event.detail || !event.target.closest(".told button, .at-hand button, .owed-check button, .either > button, .handout button")) return;
    const press = { x: event.clientX, y: event.clientY, at: event.timeStamp };
    if (press.at - lastPress.at < SECOND_PRESS_MS && Math.hypot(press.x - lastPress.x, press.y - lastPress.y) < 16) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
    lastPress = press;
  },
  true,
);

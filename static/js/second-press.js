// An answered notice or check makes way for the next, whose button then lies under the second half of a double click.
const SECOND_PRESS_MS = 500;
// Showing a handout adds a notice, which can move a secret note under the pointer.
const AFTER_SHOWING_MS = 2000;
let lastPress = {};
addEventListener(
  "click",
  (event) => {
    if (!event.detail || !event.target.closest(".told button, .at-hand button, .owed-check button, .either > button, .handout button, #club .picks button, #club .bar button, #club .page-head button, .after-match button")) return;
    const press = { x: event.clientX, y: event.clientY, at: event.timeStamp, holds: event.target.closest(".at-hand") ? AFTER_SHOWING_MS : SECOND_PRESS_MS };
    if (press.at - lastPress.at < lastPress.holds && Math.hypot(press.x - lastPress.x, press.y - lastPress.y) < 16) {
      event.preventDefault();
      event.stopImmediatePropagation();
    } else lastPress = press;
  },
  true,
);

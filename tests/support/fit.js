// Lists what does not fit on a page: sideways scroll, text that is cut without an ellipsis, and any of `controls` out of reach.
(controls) => {
  const faults = [];
  const name = (element) => `${element.tagName.toLowerCase()}#${element.id}.${element.getAttribute("class")} “${element.textContent.trim().slice(0, 25)}”`;
  const styles = new Map();
  const style = (element) => styles.get(element) ?? styles.set(element, getComputedStyle(element)).get(element);
  const upwards = function* (element) {
    for (; element && element !== document.body; element = element.parentElement) yield element;
  };
  const scrolls = (overflow) => overflow === "auto" || overflow === "scroll";
  const isShown = (element) =>
    element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) && ![...upwards(element)].some((each) => style(each).clipPath.startsWith("inset(50%"));

  const { scrollWidth, clientWidth } = document.documentElement;
  if (scrollWidth > clientWidth) faults.push("the page scrolls sideways");
  for (const element of document.querySelectorAll("body *:not(svg *)")) {
    if (scrolls(style(element).overflowX) && element.scrollWidth > element.clientWidth + 1 && isShown(element)) faults.push(`${name(element)} scrolls sideways`);
  }

  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (texts.nextNode()) {
    const parent = texts.currentNode.parentElement;
    if (!texts.currentNode.data.trim() || parent.closest("svg, select") || !isShown(parent)) continue;
    range.selectNode(texts.currentNode);
    const text = range.getBoundingClientRect();
    if (!text.width) continue;
    // A line's box is taller than its letters.
    const slack = parseFloat(style(parent).fontSize) * 0.3;
    let [across, down] = [true, true];
    for (const holder of upwards(parent)) {
      const { overflowX, overflowY, textOverflow, webkitLineClamp, maskImage, display, position } = style(holder);
      const box = holder.getBoundingClientRect();
      const holds = overflowX !== "visible" || (holder.matches(".button, .chip, .panel") && display !== "contents");
      if (holds) {
        const hasEllipsis = overflowX === "hidden" && textOverflow === "ellipsis" && !display.includes("flex");
        const isWider = across && !hasEllipsis && (text.left < box.left - 1 || text.right > box.right + 1);
        const goesOn = scrolls(overflowY) || webkitLineClamp !== "none" || maskImage !== "none";
        const isTaller = down && !goesOn && (text.top < box.top - slack || text.bottom > box.bottom + slack);
        if (isWider || isTaller) faults.push(`${name(parent)} is cut by ${name(holder)}`);
        across &&= !hasEllipsis;
        down &&= !goesOn;
      }
      if (position === "fixed") break;
    }
    if (across && (text.left < -1 || text.right > clientWidth + 1)) faults.push(`${name(parent)} runs off the screen`);
  }

  for (const selector of controls) {
    const found = [...document.querySelectorAll(selector)];
    if (!found.length) faults.push(`${selector} is missing`);
    for (const control of found) {
      const { left, top, width, height } = control.getBoundingClientRect();
      const points = [[0.5, 0.5], [0.5, 0.1], [0.5, 0.9], [0.1, 0.5], [0.9, 0.5]].map(([x, y]) => [left + x * width, top + y * height]);
      const over = points.map((point) => document.elementFromPoint(...point)).find((hit) => !control.contains(hit));
      if (!width || over !== undefined) faults.push(`${name(control)} is ${over ? `under ${name(over)}` : "out of view"}`);
    }
  }
  return [...new Set(faults)];
}

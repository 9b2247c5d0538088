// Small changes to elements, made only when they change something.

export function add(parent, tag, attributes = {}) {
  return set(parent.appendChild(document.createElementNS("http://www.w3.org/2000/svg", tag)), attributes);
}

export function set(element, attributes) {
  for (const [name, value] of Object.entries(attributes)) {
    if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
  }
  return element;
}

export function write(element, text) {
  if (element instanceof HTMLInputElement) {
    if (element !== document.activeElement) element.value = text;
  } else if (element && element.textContent !== text) {
    // Changing a text node in place spares the browser a pass over the style sheet.
    if (element.firstChild) element.firstChild.data = text;
    else element.textContent = text;
  }
}

// The rectangle inside a chart's axes. Vega leaves each mark's size and data on its element.
export const frameAround = (element) => element.closest("svg")?.querySelector(".frame_marks path");

// A place on the screen, in a chart's own units.
export function placeIn(frame, x, y) {
  const [box, { datum }] = [frame.getBoundingClientRect(), frame.__data__];
  const [across, up] = [(x - box.left) / box.width, (box.bottom - y) / box.height];
  const at = [datum.x + across * (datum.x2 - datum.x), datum.y + up * (datum.y2 - datum.y)];
  return { at, isInside: Math.min(across, up) >= 0 && Math.max(across, up) <= 1 };
}

// Follows the pointer as it is dragged over a chart that can be drawn on, and reports the whole stroke.
import { keyOf } from "./streamlit.js";
import { add, frameAround, placeIn } from "./svg.js";

const SPACING = 0.03; // of the chart's width
const MOST_PLACES = 300;

export function followStrokes(report) {
  let stroke = null;
  const extend = ({ clientX: x, clientY: y }) => {
    const { frame, places, last, trail } = stroke;
    const { at, isInside } = placeIn(frame, x, y);
    const spacing = SPACING * frame.getBoundingClientRect().width;
    if (!isInside || places.length === MOST_PLACES || (last && Math.hypot(x - last.x, y - last.y) < spacing)) return;
    places.push(at);
    stroke.last = new DOMPoint(x, y);
    const { x: cx, y: cy } = stroke.last.matrixTransform(trail.getScreenCTM().inverse());
    add(trail, "circle", { cx, cy, r: 4 });
  };
  document.addEventListener("pointerdown", (event) => {
    const frame = event.target.closest("[data-drawable] svg") && event.button === 0 && frameAround(event.target);
    if (!frame || !placeIn(frame, event.clientX, event.clientY).isInside) return;
    stroke = { frame, places: [], view: keyOf(frame), trail: add(frame.ownerSVGElement, "g", { class: "fnn-trail" }) };
    extend(event);
  }, true);
  document.addEventListener("pointermove", (event) => stroke && (event.getCoalescedEvents?.().length ? event.getCoalescedEvents() : [event]).forEach(extend));
  const end = ({ type }) => {
    if (!stroke) return;
    const { view, places, trail } = stroke;
    stroke = null;
    setTimeout(() => trail.remove(), 1500);
    if (type === "pointerup") report({ view, stroke: places });
  };
  ["pointerup", "pointercancel"].forEach((type) => document.addEventListener(type, end));
}

// Notices what the pointer is on, and reports clicks.
import { linkParts } from "./marks.js";
import { keyOf } from "./streamlit.js";
import { add, frameAround, placeIn, set, write } from "./svg.js";

export const FIGURE = ".st-key-figure";
const [NODE, LINK, POINT] = [".node:is([id^=node-], [id^=feature-])", ".edge", ".mark-symbol path"].map((part) => `${FIGURE} ${part}`);

export class Pointer {
  node = null;
  link = null;
  row = null;

  constructor({ moved, clicked }) {
    this.tip = Object.assign(document.body.appendChild(document.createElement("div")), { id: "fnn-tip", hidden: true });
    const listen = (type, handle) => document.addEventListener(type, handle, { capture: true });
    listen("pointerover", (event) => this.enter(event, event.target) && moved());
    listen("pointerout", (event) => !event.relatedTarget && this.enter(event, document.body) && moved());
    listen("scroll", (event) => (this.link || this.node) && this.enter(event, document.body) && moved());
    listen("click", (event) => {
      if (event.target.closest(LINK)) this.enter(event, event.target), moved(); // a tap shows the value
      const click = this.clickAt(event);
      if (click) clicked(click);
    });
  }

  // The name by which marks know what is under the pointer.
  get hovered() {
    return this.row === null ? this.node : `row-${this.row}`;
  }

  // True if the pointer is now on something else.
  enter(event, target) {
    const point = target.closest("[data-drawable] svg") ? null : target.closest(POINT);
    const now = {
      node: target.closest(NODE)?.id ?? null,
      link: target.closest(LINK)?.id ?? null,
      row: point?.__data__.datum.row ?? null,
    };
    const changed = Object.keys(now).some((name) => now[name] !== this[name]);
    Object.assign(this, now, { point, x: event.clientX, y: event.clientY });
    return changed;
  }

  clickAt({ target, clientX, clientY }) {
    if (target.closest(NODE)) return { node: target.closest(NODE).id };
    if (target.closest(LINK)) return { link: target.closest(LINK).id };
    const row = target.closest(POINT)?.__data__.datum.row;
    const frame = target.closest(FIGURE) && frameAround(target);
    if (!frame) return null;
    const { at, isInside } = placeIn(frame, clientX, clientY);
    if (target.closest("[data-drawable] svg") || (row === undefined && !isInside)) return null;
    return { view: keyOf(frame), at, row };
  }

  // The ring round a hovered point, and the tip of a hovered link or node.
  paint() {
    const point = this.row !== null && this.point.isConnected ? this.point : null;
    const chart = point?.parentNode.parentNode;
    if (this.ring?.parentNode !== chart) {
      this.ring?.remove();
      this.ring = chart && add(chart, "circle", { r: 12, class: "fnn-added fnn-ring" });
    }
    if (point) set(this.ring, { transform: point.getAttribute("transform") });

    const group = this.link && document.getElementById(this.link);
    const { name, weight } = group ? linkParts(group) : {};
    const words = weight === undefined ? document.getElementById(this.node)?.dataset.words : `${name}: ${weight.toFixed(4)}`;
    this.tip.hidden = !words;
    if (this.tip.hidden) return;
    write(this.tip, words);
    const left = Math.min(this.x + 12, innerWidth - this.tip.offsetWidth - 8);
    this.tip.style.transform = `translate(${left}px, ${this.y + 14}px)`;
  }
}

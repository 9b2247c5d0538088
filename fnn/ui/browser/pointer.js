// Notices what the pointer is on, and reports clicks.

const NODE = ".st-key-graph .node[id^=node-]";
const LINK = ".st-key-graph .edge";
const POINT = ".st-key-map .mark-symbol[class*=depth] path";

class Pointer {
  node = null;
  link = null;
  row = null;
  point = null;

  constructor({ moved, picked }, signal) {
    this.tip = Object.assign(document.body.appendChild(document.createElement("div")), {
      id: "fnn-tip",
      hidden: true,
    });
    signal.addEventListener("abort", () => this.tip.remove());
    const listen = (type, handle) => document.addEventListener(type, handle, { signal, capture: true });
    listen("pointerover", (event) => this.enter(event, event.target) && moved());
    listen("pointerout", (event) => !event.relatedTarget && this.enter(event, document.body) && moved());
    listen("click", (event) => {
      if (event.target.closest(LINK)) this.enter(event, event.target), moved(); // a tap shows the value
      const pick = this.pickAt(event);
      if (pick) picked(pick);
    });
  }

  // True if the pointer is now on something else.
  enter(event, target) {
    const point = target.closest(POINT)?.__data__ ?? null;
    const now = {
      node: target.closest(NODE)?.id ?? null,
      link: target.closest(LINK)?.id ?? null,
      row: point?.datum.row ?? null,
    };
    const changed = Object.keys(now).some((name) => now[name] !== this[name]);
    Object.assign(this, now, { point, x: event.clientX, y: event.clientY });
    return changed;
  }

  pickAt({ target, clientX, clientY }) {
    if (target.closest(NODE)) return { node: target.closest(NODE).id };
    if (target.closest(LINK)) return { link: target.closest(LINK).id };
    if (target.closest(POINT)) return { row: target.__data__.datum.row };
    const chart = ["map", "curves"].find((name) => target.closest(`.st-key-${name} svg.marks`));
    const box = chart && frameOf(chart)?.getBoundingClientRect();
    if (!box) return null;
    const [across, up] = [(clientX - box.left) / box.width, (box.bottom - clientY) / box.height];
    if (Math.min(across, up) < 0 || Math.max(across, up) > 1) return null;
    if (chart === "map") return { place: [across, up] };
    return { epoch: Math.round(across * frameOf(chart).__data__.datum.end) };
  }

  showTip(still, { reel, index }) {
    const link = still.links.indexOf(this.link);
    this.tip.hidden = link < 0;
    if (link < 0) return;
    const weight = reel.weights[index * still.links.length + link];
    write(this.tip, `${still.linkNames[link]}: ${weight.toFixed(4)}`);
    const left = Math.min(this.x + 12, innerWidth - this.tip.offsetWidth - 8);
    this.tip.style.translate = `${left}px ${this.y + 14}px`;
  }
}

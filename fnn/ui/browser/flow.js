// A worked step's graph: numbers travel along its links, and a term of a formula lights its place.
import { add, write } from "./svg.js";

const GRAPH = ".st-key-flow";
const TERM = 'a[href^="#link-"], a[href^="#bias-"], a[href^="#node-"]';
const SECONDS = 2.6;

export class Flow {
  constructor() {
    this.watcher = new MutationObserver(() => this.paint());
    const light = ({ target }) => {
      document.querySelectorAll(".fnn-lit").forEach((element) => element.classList.remove("fnn-lit"));
      const id = target.closest?.(TERM)?.getAttribute("href");
      if (id) document.querySelector(`${GRAPH} ${id}`)?.classList.add("fnn-lit");
    };
    ["pointerover", "focusin"].forEach((type) => document.addEventListener(type, light));
    const stay = (event) => event.target.closest(TERM) && (event.preventDefault(), event.stopPropagation(), light(event));
    document.addEventListener("click", stay, true);
  }

  receive(message) {
    this.message = message;
    document.querySelectorAll(".fnn-token").forEach((token) => token.remove());
    this.paint();
    const graph = document.querySelector(GRAPH);
    if (graph) this.watcher.observe(graph, { subtree: true, childList: true });
  }

  // The links into one node take their turn together, so that the numbers do not pile up.
  // They cover the weights in passing, so each round ends with a turn in which nothing moves.
  paint() {
    const { turns, backwards } = this.message;
    const count = turns.length + 1;
    turns.forEach((numbers, turn) => {
      for (const [id, text] of Object.entries(numbers)) {
        const link = document.querySelector(`${GRAPH} #${id}`);
        const graph = link?.closest(".graph");
        if (!link || graph.querySelector(`[data-on="${id}"]`)) continue;
        const token = add(graph, "g", { class: "fnn-token", "data-on": id, opacity: 0 });
        token.__data__ = { key: id }; // so that the next drawing clears it away
        const width = 7 * text.length + 10;
        add(token, "rect", { x: -width / 2, y: -10, width, height: 20, rx: 10 });
        write(add(token, "text"), text);
        const [from, to] = [turn / count, (turn + 1) / count];
        const [start, end] = backwards ? [0.85, 0.15] : [0.15, 0.85];
        const timing = { dur: SECONDS * count, repeatCount: "indefinite" };
        const path = link.querySelector("path").getAttribute("d");
        add(token, "animateMotion", { ...timing, path, calcMode: "linear", keyTimes: `0;${from};${to};1`, keyPoints: `${start};${start};${end};${end}` });
        add(token, "animate", { ...timing, attributeName: "opacity", calcMode: "discrete", keyTimes: `0;${from};${to}`, values: "0;1;0" });
        graph.ownerSVGElement.setCurrentTime(0);
      }
    });
    this.watcher.takeRecords();
  }
}

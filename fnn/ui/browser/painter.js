// Paints a frame into the charts that Streamlit has laid out. It knows marks, and nothing of lessons.
import { PAINTERS } from "./marks.js";

const MOST_MARCHING = 64;
const REDUCED_MOTION = matchMedia("(prefers-reduced-motion: reduce)");

export class Painter {
  found = new Map();

  constructor(palettes) {
    this.palettes = palettes;
  }

  // The page has changed under us.
  forget() {
    this.found.clear();
  }

  // Each selector's elements. One that finds none keeps its place, so that items stay in step.
  elements(...selectors) {
    return selectors.flatMap((selector) => {
      if (!this.found.has(selector)) this.found.set(selector, [...document.querySelectorAll(selector)]);
      return this.found.get(selector).length ? this.found.get(selector) : [null];
    });
  }

  // `frames` lie one over another. `glide` is the frame before, and how much of it is left.
  paint(frames, hovered, glide) {
    const chosen = new Map();
    for (const { message, index } of frames) {
      for (const mark of message.marks) {
        const [slot, set] = [mark.kind + mark.selectors[0], mark.onHover?.indexOf(hovered)];
        const covers = set >= 0 || (!mark.onHover && !(chosen.get(slot)?.set >= 0));
        if (covers) chosen.set(slot, { mark, index, set });
      }
    }
    for (const choice of chosen.values()) {
      if (!glide?.alone || choice.mark.eased) this.paintMark(choice, glide);
    }
  }

  paintMark({ mark, index, set = 0 }, glide) {
    const first = (of, frame) => (of.frames > 1 ? frame : 0) * of.items + (set * of.items) / (of.onHover?.length ?? 1);
    const isLike = (other) => other.id === mark.id && other.items === mark.items && other.points === mark.points;
    const before = mark.eased && !REDUCED_MOTION.matches && glide?.message.marks.find(isLike);
    this.elements(...mark.selectors).forEach((element, place) => {
      const item = element?.__data__?.datum?.item ?? place;
      if (!element || item >= mark.items) return;
      const at = first(mark, index) + item;
      const value = (axis, point = 0) => {
        const now = mark[axis][at * mark.points + point];
        if (!before) return now;
        return now + glide.left * (before[axis][(first(before, glide.index) + item) * mark.points + point] - now);
      };
      PAINTERS[mark.kind](element, mark, { at, frame: index, value, palettes: this.palettes });
    });
  }

  // Marching dashes cost more than all the rest of a frame, so a large graph goes without.
  moveDashes(time) {
    const links = this.elements(".fnn-link");
    const isMarching = links.length <= MOST_MARCHING && !REDUCED_MOTION.matches;
    document.body.classList.toggle("fnn-marching", isMarching);
    if (isMarching) links.forEach((link) => link?.setAttribute("stroke-dashoffset", -((time / 40) % 16)));
  }
}

// How each kind of mark is painted onto one element. Python chose every place, colour and word.
import { add, frameAround, set, write } from "./svg.js";

const additions = new WeakMap();
let clips = 0;

// Streamlit and Vega replace elements when they like, so what was added to one is checked afresh.
function addedTo(element, parent, make) {
  if (!additions.get(element)?.layer.isConnected) {
    const layer = add(parent, "g", { class: "fnn-added" });
    additions.set(element, { layer, ...make(layer) });
  }
  return additions.get(element);
}

function clippedImages(layer) {
  const id = `fnn-clip-${clips++}`;
  const outline = add(add(layer, "clipPath", { id }), "path");
  const clipped = add(layer, "g", { "clip-path": `url(#${id})` });
  return { outline, images: ["fnn-sheet", "fnn-next"].map((name) => add(clipped, "image", { class: name })) };
}

// The browser's own tooltips are slow and go stale. This returns the words of the one it removes.
function withoutTooltip(group) {
  const anchor = group.querySelector("a");
  group.dataset.words ??= anchor?.getAttributeNS("http://www.w3.org/1999/xlink", "title") ?? "";
  anchor?.removeAttributeNS("http://www.w3.org/1999/xlink", "title");
  group.querySelector("title")?.remove();
  return group.dataset.words;
}

function nodeParts(group) {
  return addedTo(group, group, (layer) => {
    withoutTooltip(group);
    const path = group.querySelector("path");
    const [box, d] = [path.getBBox(), path.getAttribute("d")];
    const { outline, images } = clippedImages(layer);
    set(outline, { d });
    const face = add(layer, "path", { d, class: "fnn-face", fill: "transparent" });
    const lines = [1, 0.75].map((size) => {
      const line = add(layer, "text", { x: box.x + box.width / 2, y: box.y + box.height / 2, class: size < 1 ? "fnn-scaled" : "fnn-number" });
      line.style.fontSize = `${size * Math.min(15, box.width / 2.6)}px`;
      return line;
    });
    return { images, box, face, lines };
  });
}

function chartImageParts(element) {
  const { outline, images } = addedTo(element, element.parentNode, clippedImages);
  const [x, y] = element.getAttribute("transform").match(/-?[\d.]+(e-?\d+)?/g).map(Number);
  const { width, height } = element.__data__;
  set(outline, { d: `M${x},${y}h${width}v${height}h${-width}z` });
  return { images, box: { x, y, width, height } };
}

export function linkParts(group) {
  return addedTo(group, group, (layer) => {
    const path = group.querySelector("path");
    add(layer, "path", { d: path.getAttribute("d"), class: "fnn-reach" });
    path.classList.add("fnn-link");
    return { path, name: withoutTooltip(group).replace(/: [^:]*$/, "") };
  });
}

// The sheet is moved so that one tile fills the box. The box ends at the centres of the tile's outer
// pixels, which is where the picture's edges were sampled.
function showTile(image, box, { tileWidth, tileHeight, across, height, href }, tile) {
  const [wide, tall] = [box.width / (tileWidth - 1), box.height / (tileHeight - 1)];
  const x = box.x - ((tile % across) * tileWidth + 0.5) * wide;
  const y = box.y - (Math.floor(tile / across) * tileHeight + 0.5) * tall;
  set(image, { href, width: across * tileWidth, height, transform: `matrix(${wide} 0 0 ${tall} ${x} ${y})` });
}

// From a chart's own units to its pixels.
function placing(element) {
  const { width, height, datum } = frameAround(element).__data__;
  return [
    (x) => (((x - datum.x_from) / (datum.x_to - datum.x_from)) * width).toFixed(2),
    (y) => (((datum.y_to - y) / (datum.y_to - datum.y_from)) * height).toFixed(2),
  ];
}

// Each is given an element; its mark; `at`, the place of this frame's item among the mark's values;
// and `value`, which reads one of the item's coordinates.
export const PAINTERS = {
  // Between two frames that have pictures, the second fades in over the first.
  pictures(element, { sheet, keys, blended, items }, { at, frame }) {
    const { images, box } = element.__data__?.mark ? chartImageParts(element) : nodeParts(element);
    const key = Math.max(keys.findLastIndex((each) => each <= frame), 0);
    const share = blended[key] ? (frame - keys[key]) / (keys[key + 1] - keys[key]) : 0;
    const tile = key * items + (at % items);
    showTile(images[0], box, sheet, tile);
    set(images[1], share ? { display: "inline", opacity: share.toFixed(2) } : { display: "none" });
    if (share) showTile(images[1], box, sheet, tile + items);
  },

  points(element, _, { value }) {
    const [across, down] = placing(element);
    set(element, { transform: `translate(${across(value("x"))},${down(value("y"))})` });
  },

  lines(element, mark, { frame, value }) {
    const [across, down] = placing(element);
    const length = mark.drawn?.[frame] ?? mark.points;
    const places = Array.from({ length }, (_, n) => `${across(value("x", n))},${down(value("y", n))}`);
    set(element, { d: `M${places.join("L")}` });
  },

  bars(element, _, { value }) {
    const [, down] = placing(element);
    const { x, y, width, height, datum } = element.__data__;
    const { y_from: low, y_to: high } = frameAround(element).__data__.datum;
    const base = "base" in datum ? y + height : down(Math.min(Math.max(0, low), high));
    set(element, { d: `M${x},${base}h${width}V${down(value("y"))}h${-width}Z` });
  },

  texts(element, { words, items }, { at }) {
    write(element, words[Math.floor(at / items)][at % items] ?? "");
  },

  faces(element, { words, items, styles }, { at, palettes }) {
    const { face, lines } = nodeParts(element);
    const text = words[Math.floor(at / items)][at % items];
    const [fill, ink] = text ? palettes.colours[styles[at]] : ["transparent", "none"];
    set(face, { fill });
    const [first, second = ""] = text.split("\n");
    write(set(lines[0], { fill: ink, dy: second ? "-0.4em" : 0 }), first);
    write(set(lines[1], { fill: ink, dy: "0.8em" }), second);
  },

  links(element, { styles, weights }, { at, palettes }) {
    const link = linkParts(element);
    link.weight = weights[at];
    if (link.style === styles[at]) return;
    const [stroke, width, negative] = palettes.linkStyles[(link.style = styles[at])];
    set(link.path, { stroke, "stroke-width": width }).classList.toggle("negative", negative);
  },
};

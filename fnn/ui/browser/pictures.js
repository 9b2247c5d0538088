// Saves views as one PNG or SVG, just as they are on screen.
import { background, keyOf, keyed } from "./streamlit.js";
import { add, set, write } from "./svg.js";

const [LEAST_WIDTH, MARGIN, CAPTION] = [2400, 12, 36];
const LOOKS = ["fill", "stroke", "stroke-width", "stroke-dasharray", "stroke-linejoin", "paint-order", "opacity", "filter",
  "display", "font-family", "font-size", "font-weight", "text-anchor", "dominant-baseline"];

async function decoded(source) {
  const image = Object.assign(new Image(), { src: source });
  await image.decode();
  return image;
}

const asAddress = (svg) => `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(svg))}`;

// The style sheet does not travel with a file, so each element is given its looks.
function copyOf(original) {
  const copy = original.cloneNode(true);
  const copies = copy.querySelectorAll("*");
  original.querySelectorAll("*").forEach((element, n) => {
    const style = getComputedStyle(element);
    LOOKS.forEach((name) => copies[n].style.setProperty(name, style.getPropertyValue(name)));
  });
  copy.removeAttribute("style");
  copy.querySelectorAll(":scope > rect, .node:has(.fnn-sheet) a, .fnn-token, .fnn-next, image:not([href]), title").forEach((element) => element.remove());
  return copy;
}

// The views, where they lie on the page, under a line of words.
function together(originals, words) {
  const boxes = originals.map((svg) => svg.getBoundingClientRect());
  const [left, top] = ["left", "top"].map((side) => Math.min(...boxes.map((box) => box[side])) - MARGIN);
  const [right, bottom] = ["right", "bottom"].map((side) => Math.max(...boxes.map((box) => box[side])) + MARGIN);
  const corner = { x: left, y: top - (words ? CAPTION : 0) };
  const [width, height] = [right - corner.x, bottom - corner.y];
  const svg = set(document.createElementNS("http://www.w3.org/2000/svg", "svg"), { width, height, viewBox: `0 0 ${width} ${height}` });
  const style = `font: 600 ${Math.min(18, (1.9 * width) / (words.length || 1))}px sans-serif`;
  write(add(svg, "text", { x: MARGIN, y: 28, fill: getComputedStyle(originals[0]).color, style }), words);
  originals.forEach((original, n) => {
    const { x, y, width, height } = boxes[n];
    svg.append(set(copyOf(original), { x: x - corner.x, y: y - corner.y, width, height }));
  });
  return { svg, corner, width, height };
}

async function asSvg(originals, words) {
  const { svg } = together(originals, words);
  svg.prepend(add(svg, "rect", { width: "100%", height: "100%", fill: background() }));
  for (const element of svg.querySelectorAll("image")) {
    const image = await decoded(element.href.baseVal);
    const canvas = Object.assign(document.createElement("canvas"), { width: image.width, height: image.height });
    canvas.getContext("2d").drawImage(image, 0, 0);
    element.removeAttribute("href");
    element.setAttributeNS("http://www.w3.org/1999/xlink", "xlink:href", canvas.toDataURL());
  }
  return URL.createObjectURL(new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" }));
}

// WebKit does not wait for the pictures inside an SVG, so they are drawn by themselves first.
async function asPng(originals, words) {
  const { svg, corner, width, height } = together(originals, words);
  const scale = Math.max(3 * Math.min(LEAST_WIDTH / 3 / width, 1), 1.5);
  const canvas = Object.assign(document.createElement("canvas"), { width: scale * width, height: scale * height });
  const context = canvas.getContext("2d");
  const unitsOf = (element) => {
    const { a, b, c, d, e, f } = element.getScreenCTM();
    return [a, b, c, d, e - corner.x, f - corner.y].map((value) => scale * value);
  };
  const elements = originals.flatMap((original) => [...original.querySelectorAll("image[href]:not([display=none])")]);
  const places = elements.map((element) => [unitsOf(element.parentNode), unitsOf(element)]);
  context.fillStyle = background();
  context.fillRect(0, 0, canvas.width, canvas.height);
  for (const [n, element] of elements.entries()) {
    const image = await decoded(element.href.baseVal);
    const outline = element.closest(".fnn-added")?.querySelector("clipPath path");
    context.save();
    context.globalAlpha = getComputedStyle(element).opacity;
    context.setTransform(...places[n][0]);
    if (outline) context.clip(new Path2D(outline.getAttribute("d")));
    context.setTransform(...places[n][1]);
    context.drawImage(image, 0, 0, element.width.baseVal.value, element.height.baseVal.value);
    context.restore();
  }
  svg.querySelectorAll("image").forEach((element) => element.remove());
  context.drawImage(await decoded(asAddress(svg)), 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL();
}

// A button's key names what it saves, as "picture-png-map" does.
export async function savePicture({ target }) {
  if (!target.closest(`${keyed("picture-")} button`)) return;
  const [, type, view] = keyOf(target).match(/picture-(\w+)-(.+)/);
  const originals = [...document.querySelectorAll(`.st-key-${view} svg:has(.node, .role-mark)`)];
  const words = [".fnn-phase", "#fnn-description"].map((part) => document.querySelector(part)?.textContent ?? "").join(" ");
  if (!originals.length) return;
  const href = await (type === "svg" ? asSvg : asPng)(originals, view === "figure" ? words.trim() : "");
  Object.assign(document.createElement("a"), { href, download: `${view}.${type}` }).click();
}

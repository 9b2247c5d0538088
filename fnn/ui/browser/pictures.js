// Saves a view as a PNG, just as it is on screen.
import { background } from "./streamlit.js";
import { set } from "./svg.js";

const ENLARGEMENT = 3;
const LOOKS = ["fill", "stroke", "stroke-width", "stroke-dasharray", "opacity", "filter", "display",
  "font-family", "font-size", "font-weight", "text-anchor", "dominant-baseline"];

async function decoded(source) {
  const image = Object.assign(new Image(), { src: source });
  await image.decode();
  return image;
}

// Everything but the pictures. WebKit does not wait for those inside an SVG, and leaves them out.
function drawingOf(original, width, height) {
  const copy = set(original.cloneNode(true), { width, height });
  const copies = copy.querySelectorAll("*");
  original.querySelectorAll("*").forEach((element, n) => {
    const style = getComputedStyle(element);
    LOOKS.forEach((name) => copies[n].style.setProperty(name, style.getPropertyValue(name)));
  });
  copy.style.background = "none";
  copy.querySelectorAll("image, :scope > rect, .node:has(.fnn-sheet) a").forEach((element) => element.remove());
  return decoded(`data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`);
}

export async function savePicture(view) {
  const original = document.querySelector(`.st-key-${view} svg:has(.node, .role-mark)`);
  if (!original) return;
  const { left, top, width, height } = original.getBoundingClientRect();
  const canvas = Object.assign(document.createElement("canvas"), { width: ENLARGEMENT * width, height: ENLARGEMENT * height });
  const context = canvas.getContext("2d");
  const useUnitsOf = (element) => {
    const { a, b, c, d, e, f } = element.getScreenCTM();
    context.setTransform(...[a, b, c, d, e - left, f - top].map((value) => ENLARGEMENT * value));
  };
  context.fillStyle = background();
  context.fillRect(0, 0, canvas.width, canvas.height);
  for (const element of original.querySelectorAll("image")) {
    if (element.getAttribute("display") === "none") continue;
    const image = await decoded(element.href.baseVal);
    const outline = element.closest(".fnn-added")?.querySelector("clipPath path");
    context.save();
    context.globalAlpha = element.getAttribute("opacity") ?? 1;
    useUnitsOf(element.parentNode);
    if (outline) context.clip(new Path2D(outline.getAttribute("d")));
    useUnitsOf(element);
    context.drawImage(image, 0, 0, element.width.baseVal.value, element.height.baseVal.value);
    context.restore();
  }
  context.drawImage(await drawingOf(original, width, height), 0, 0, canvas.width, canvas.height);
  Object.assign(document.createElement("a"), { href: canvas.toDataURL(), download: `${view}.png` }).click();
}

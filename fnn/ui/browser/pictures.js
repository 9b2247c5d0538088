// Saves a chart as a PNG, just as it is on screen.

const LOOKS = ["fill", "stroke", "stroke-width", "stroke-dasharray", "opacity", "filter", "display",
  "font-family", "font-size", "font-weight", "text-anchor", "dominant-baseline"];

async function savePicture(chart, sheet) {
  const original = document.querySelector(`.st-key-${chart} svg:has(.node, .role-mark)`);
  if (!original) return;
  const { width, height } = original.getBoundingClientRect();
  const copy = set(original.cloneNode(true), { width, height });
  const copies = copy.querySelectorAll("*");
  original.querySelectorAll("*").forEach((element, n) => {
    const style = getComputedStyle(element);
    LOOKS.forEach((name) => copies[n].style.setProperty(name, style.getPropertyValue(name)));
  });
  // A picture cannot load others by address, so the minimaps go inside it, once.
  const inside = { id: "sheet", href: sheet.url, width: sheet.across * sheet.pixels, height: sheet.height };
  add(add(copy, "defs"), "image", inside);
  for (const image of copy.querySelectorAll(".node .fnn-sheet")) {
    image.replaceWith(add(copy, "use", { href: "#sheet", transform: image.getAttribute("transform") }));
  }

  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width: 3 * width, height: 3 * height });
  const context = canvas.getContext("2d");
  context.fillStyle = getComputedStyle(document.querySelector(".stApp")).backgroundColor;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(image, 0, 0, canvas.width, canvas.height);
  Object.assign(document.createElement("a"), { href: canvas.toDataURL(), download: `${chart}.png` }).click();
}

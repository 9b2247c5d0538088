// Unpacks the messages that fnn/views/messages.py describes.

const bytes = (base64) => Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));

function numbers({ steps, low, high }) {
  return Float64Array.from(new Uint16Array(bytes(steps).buffer), (step) => low + ((high - low) * step) / 65535);
}

// A picture is decoded before it is shown, so that no frame is ever blank.
async function loaded(sheet) {
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([bytes(sheet.url.split(",")[1])], { type: "image/png" }));
  await image.decode().catch(() => {}); // a hidden tab may refuse; it decodes when shown
  return { ...sheet, image, href: image.src };
}

export async function unpack(message) {
  const sheets = await Promise.all(message.sheets.map(loaded));
  const marks = message.marks.map((mark) => ({
    ...mark,
    sheet: sheets[mark.sheet],
    x: mark.x && numbers(mark.x),
    y: mark.y && numbers(mark.y),
    styles: mark.styles && bytes(mark.styles),
    weights: mark.weights && new Float32Array(bytes(mark.weights).buffer),
  }));
  return { ...message, sheets, marks, firstReel: message.firstReel && (await unpack(message.firstReel)) };
}

export const release = (message) => message.sheets.forEach((sheet) => URL.revokeObjectURL(sheet.href));

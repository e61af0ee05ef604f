// Draws the game's own SVG files on a canvas, in either side's colours.

export const INK = [28, 32, 40];
export const WHITE = [255, 255, 255];
export const ARMOUR = [[30, 106, 214], [255, 146, 43]];
const PIXELS_PER_UNIT = 4;

export const css = (colour) => `rgb(${colour.join(" ")})`;
export const mix = (first, second, share) => first.map((value, n) => Math.round(value + (second[n] - value) * share));

/** Returns a drawing as a picture. Its three blues stand for the paint, a shade and a highlight. */
async function rasterise(box, markup, paint) {
  const painted = markup
    .replaceAll("#2f7fe0", css(paint))
    .replaceAll("#1b4f96", css(mix(paint, INK, 0.3)))
    .replaceAll("#8cc2ff", css(mix(paint, WHITE, 0.5)));
  const [width, height] = box.slice(2).map((side) => Math.ceil(side * PIXELS_PER_UNIT));
  const frame = `xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="${box.join(" ")}"`;
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(`<svg ${frame}>${painted}</svg>`)}`;
  await image.decode();
  const picture = Object.assign(document.createElement("canvas"), { width, height });
  picture.getContext("2d").drawImage(image, 0, 0);
  return picture;
}

/**
 * Returns a function `stamp(context, name, x, y, options)` that draws one of `files` in world units.
 * `files` gives each drawing's box and markup by its name, such as "robot/rifle".
 */
export async function loadArt(files) {
  const pictures = {};
  await Promise.all(
    Object.entries(files).map(async ([name, [box, markup]]) => {
      pictures[name] = await Promise.all(ARMOUR.map((paint) => rasterise(box, markup, paint)));
    }),
  );
  return (context, name, x, y, { heading = 0, size = 1, height = size, side = 0, opacity = 1 } = {}) => {
    context.save();
    context.globalAlpha = opacity;
    context.translate(x, y);
    context.rotate(heading);
    context.scale(size, height);
    context.drawImage(pictures[name][side], ...files[name][0]);
    context.restore();
  };
}

/** Draws a circle's outline. */
export function ring(context, x, y, radius, colour, width) {
  Object.assign(context, { strokeStyle: css(colour), lineWidth: width });
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.stroke();
}

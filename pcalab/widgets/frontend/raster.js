// Rasterize thousands of points into an ImageData, which is faster than one canvas call each.

/** @import { Viewport } from "./axes.js" */
/** @import { Mark } from "./types.js" */

import { resolveColor, SQUARE_SIDE_RATIO } from "./marks.js";

/**
 * Draw the points of `marks` as squares, in `passCount` interleaved passes.
 * @param {CanvasRenderingContext2D} context
 * @param {Viewport} viewport
 * @param {Mark[]} marks
 * @param {number} passCount
 * @param {string} textColor
 */
export function rasterizePoints(context, viewport, marks, passCount, textColor) {
  const layer = new OffscreenCanvas(context.canvas.width, context.canvas.height);
  const image = new ImageData(layer.width, layer.height);
  const pixels = { data: image.data, width: image.width, height: image.height }; // no DOM getters
  const pixelRatio = layer.width / viewport.canvasWidth;
  for (let pass = 0; pass < passCount; pass++) {
    for (const mark of marks) {
      if (mark.kind !== "Points" || !mark.size) continue;
      const exactSide = SQUARE_SIDE_RATIO * mark.size * pixelRatio;
      const side = Math.ceil(exactSide);
      const alpha = (mark.opacity ?? 1) * (exactSide / side) ** 2; // compensates for the rounding
      context.fillStyle = resolveColor(mark, textColor); // normalises the colour to #rrggbb
      const rgb = [1, 3, 5].map((i) => parseInt(String(context.fillStyle).slice(i, i + 2), 16));
      const pointsPerPass = Math.ceil(mark.xy.length / 2 / passCount);
      const end = Math.min(2 * (pass + 1) * pointsPerPass, mark.xy.length);
      for (let i = 2 * pass * pointsPerPass; i < end; i += 2) {
        const left = Math.round(pixelRatio * viewport.toPixelX(mark.xy[i]) - side / 2);
        const top = Math.round(pixelRatio * viewport.toPixelY(mark.xy[i + 1]) - side / 2);
        blendSquare(pixels, left, top, side, rgb, alpha);
      }
    }
  }
  layer.getContext("2d")?.putImageData(image, 0, 0);
  context.drawImage(layer, 0, 0, viewport.canvasWidth, viewport.canvasHeight);
}

/**
 * Composite a square over `image` (source-over, straight alpha).
 * @param {Pick<ImageData, "data" | "width" | "height">} image
 * @param {number} left
 * @param {number} top
 * @param {number} side
 * @param {number[]} rgb
 * @param {number} alpha
 */
function blendSquare({ data, width, height }, left, top, side, rgb, alpha) {
  for (let y = Math.max(top, 0); y < Math.min(top + side, height); y++) {
    for (let x = Math.max(left, 0); x < Math.min(left + side, width); x++) {
      const offset = 4 * (y * width + x);
      const resultAlpha = alpha + (data[offset + 3] / 255) * (1 - alpha);
      const weight = alpha / resultAlpha;
      for (let channel = 0; channel < 3; channel++) {
        data[offset + channel] += (rgb[channel] - data[offset + channel]) * weight;
      }
      data[offset + 3] = 255 * resultAlpha;
    }
  }
}

// The legend below the panels.

/** @import { Mark } from "./types.js" */

import { appendElement, resetContext } from "./dom.js";
import { drawMark } from "./marks.js";
import { clamp } from "./math.js";

const SWATCH_TRANSFORM = { toPixelX: Number, toPixelY: Number, canvasWidth: 22 };

/**
 * Append a swatch in the style of `mark`, and its label.
 * @param {HTMLElement} legend
 * @param {Mark} mark
 * @param {string} textColor
 */
export function appendLegendEntry(legend, mark, textColor) {
  const entry = appendElement(legend, "span");
  const context = resetContext(appendElement(entry, "canvas"), 22, 14);
  entry.append(mark.label ?? "");
  const swatch = {
    ...mark,
    xy: mark.kind === "Polyline" ? [0, 7, 22, 7] : [11, 7],
    vertices: Object.assign([4, 1, 18, 1, 18, 13, 4, 13], { vertexCount: 4 }),
    start: [0, 7],
    end: [22, 7],
    opacity: Math.max(mark.opacity ?? 1, 0.6),
    size: clamp("size" in mark ? mark.size : 0, 7, 10),
  };
  drawMark(context, SWATCH_TRANSFORM, swatch, textColor);
}

// Lay out and draw a panel's axes. Lengths are in CSS pixels.

/** @import { Panel } from "./types.js" */

import { FONT } from "./dom.js";
import { strokeLine } from "./marks.js";
import { clamp } from "./math.js";

const LINE_HEIGHT_PX = 17;
const AXIS_COLOR = "#8c8c8c";

/** @typedef {ReturnType<typeof computeViewport>} Viewport */

/**
 * Return the plot area within a canvas, and the conversions between data units and pixels.
 * @param {Panel} panel
 * @param {number} canvasWidth
 * @param {number} canvasHeight
 * @param {(text: string) => number} measureText
 */
export function computeViewport(panel, canvasWidth, canvasHeight, measureText) {
  const labelWidths = panel.y_ticks.map(([, label]) => measureText(label));
  const labelWidth = Math.min(Math.max(0, ...labelWidths), canvasWidth / 2);
  const bottomLineCount = (panel.x_ticks.length ? 1 : 0) + (panel.x_title ? 1 : 0);
  let left = 14 + labelWidth + (panel.y_title ? LINE_HEIGHT_PX : 0);
  let top = 7 + (panel.title ? LINE_HEIGHT_PX : 0);
  let width = canvasWidth - left - 14;
  let height = canvasHeight - top - 7 - bottomLineCount * LINE_HEIGHT_PX;
  const [xMin, xMax] = panel.x_limits;
  const [yMin, yMax] = panel.y_limits;
  if (panel.equal_aspect) {
    const scale = Math.min(width / (xMax - xMin), height / (yMax - yMin));
    left += (width - scale * (xMax - xMin)) / 2;
    top += (height - scale * (yMax - yMin)) / 2;
    width = scale * (xMax - xMin);
    height = scale * (yMax - yMin);
  }
  const bottom = top + height;
  const xScale = width / (xMax - xMin);
  const yScale = height / (yMax - yMin);
  return {
    ...{ left, top, bottom, width, height, canvasWidth, canvasHeight, labelWidth },
    toPixelX: (/** @type {number} */ x) => left + (x - xMin) * xScale,
    toPixelY: (/** @type {number} */ y) => bottom - (y - yMin) * yScale,
    toDataX: (/** @type {number} */ x) => clamp(xMin + (x - left) / xScale, xMin, xMax),
    toDataY: (/** @type {number} */ y) => clamp(yMin + (bottom - y) / yScale, yMin, yMax),
  };
}

/**
 * Draw the axis lines, ticks and titles. A tick label that overlaps the previous one is omitted.
 * @param {CanvasRenderingContext2D} context
 * @param {Viewport} viewport
 * @param {Panel} panel
 * @param {string} textColor
 */
export function drawAxes(context, viewport, panel, textColor) {
  const { left, top, bottom, width, height, canvasWidth, canvasHeight } = viewport;
  context.save();
  context.fillStyle = textColor;
  context.strokeStyle = AXIS_COLOR;

  context.textAlign = "right";
  if (panel.y_ticks.length) strokeLine(context, left, top, left, bottom);
  let previousY = Infinity;
  for (const [value, label] of panel.y_ticks) {
    const y = viewport.toPixelY(value);
    strokeLine(context, left - 4, y, left, y);
    if (Math.abs(y - previousY) < 11) continue;
    context.fillText(label, left - 7, y, canvasWidth / 2);
    previousY = y;
  }

  context.textAlign = "center";
  if (panel.x_ticks.length) strokeLine(context, left, bottom, left + width, bottom);
  let previousRight = -Infinity;
  for (const [value, label] of panel.x_ticks) {
    const x = viewport.toPixelX(value);
    strokeLine(context, x, bottom, x, bottom + 4);
    const halfWidth = context.measureText(label).width / 2;
    if (x - halfWidth < previousRight) continue;
    drawCenteredText(context, label, x, bottom + 13, canvasWidth);
    previousRight = x + halfWidth + 4;
  }

  const xTitleY = bottom + 12 + (panel.x_ticks.length ? LINE_HEIGHT_PX : 0);
  drawCenteredText(context, panel.x_title, left + width / 2, xTitleY, canvasWidth);
  context.font = `bold ${FONT}`;
  drawCenteredText(context, panel.title, left + width / 2, top - 11, canvasWidth);
  context.font = FONT;
  context.translate(left - viewport.labelWidth - 20, canvasHeight);
  context.rotate(-Math.PI / 2);
  drawCenteredText(context, panel.y_title, canvasHeight - top - height / 2, 0, canvasHeight);
  context.restore();
}

/**
 * Draw `text` centred on `x`, shifted and then condensed to fit between 0 and `maxX`.
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {number} maxX
 */
function drawCenteredText(context, text, x, y, maxX) {
  const halfWidth = Math.min(context.measureText(text).width, maxX - 4) / 2;
  context.fillText(text, clamp(x, halfWidth + 2, maxX - halfWidth - 2), y, maxX - 4);
}

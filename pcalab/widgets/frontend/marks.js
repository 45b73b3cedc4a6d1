// Draw marks on a canvas.

/** @import { Coordinates, Mark, Marker, Points, Segments, Trace, Transform } from "./types.js" */

/** The side of a square that has the area of a circle of diameter 1. */
export const SQUARE_SIDE_RATIO = 0.88;
/** Up to this size, shapes are indistinguishable, and fillRect is much faster than a path. */
export const MAX_SQUARE_MARKER_PX = 3;
/** A trace is not interpolated across more unvisited slider steps than this. */
const MAX_TRACE_STEP = 12;

/** @type {Record<string, Coordinates>} By matplotlib marker code, in units of the radius. */
const MARKER_VERTICES = {
  "^": [0, -1.2, 1.15, 0.9, -1.15, 0.9],
  v: [0, 1.2, 1.15, -0.9, -1.15, -0.9],
  s: [-0.9, -0.9, 0.9, -0.9, 0.9, 0.9, -0.9, 0.9],
  D: [0, -1.25, 1.25, 0, 0, 1.25, -1.25, 0],
};

/**
 * @param {Mark} mark
 * @param {string} textColor
 */
export function resolveColor(mark, textColor) {
  return mark.color === "currentColor" ? textColor : mark.color;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Transform & {canvasWidth: number}} transform
 * @param {Mark} mark
 * @param {string} textColor
 */
export function drawMark(context, transform, mark, textColor) {
  context.save();
  context.fillStyle = context.strokeStyle = resolveColor(mark, textColor);
  context.globalAlpha = mark.opacity ?? 1;
  context.lineWidth = mark.width ?? 1.5;
  if (mark.dashed) context.setLineDash([6, 4]);
  switch (mark.kind) {
    case "Points":
      drawPoints(context, transform, mark);
      break;
    case "Segments":
      drawSegments(context, transform, mark);
      break;
    case "Trace":
      drawTrace(context, transform, mark);
      break;
    case "Polyline":
      buildPath(context, transform, mark.xy, 0, mark.xy.length);
      context.stroke();
      break;
    case "Polygons":
      for (let i = 0; i < mark.vertices.length; i += 2 * mark.vertices.vertexCount) {
        buildPath(context, transform, mark.vertices, i, i + 2 * mark.vertices.vertexCount);
        context.fill();
      }
      break;
    case "Text":
      context.textAlign = mark.align;
      for (const [i, text] of mark.text.entries()) {
        const x = transform.toPixelX(mark.xy[2 * i]);
        const [left, right] = [Math.max(x, 1), Math.max(transform.canvasWidth - x, 1)];
        const maxWidth = { left: right, right: left }[String(mark.align)] ?? left + right;
        context.fillText(text, x, transform.toPixelY(mark.xy[2 * i + 1]), maxWidth);
      }
  }
  context.restore();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} x0
 * @param {number} y0
 * @param {number} x1
 * @param {number} y1
 */
export function strokeLine(context, x0, y0, x1, y1) {
  context.beginPath();
  context.moveTo(x0, y0);
  context.lineTo(x1, y1);
  context.stroke();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Transform} transform
 * @param {Points} mark
 */
function drawPoints(context, { toPixelX, toPixelY }, mark) {
  const { xy, size } = mark;
  if (!size) return;
  const side = SQUARE_SIDE_RATIO * size;
  for (let i = 0; i < xy.length; i += 2) {
    const x = toPixelX(xy[i]);
    const y = toPixelY(xy[i + 1]);
    if (size > MAX_SQUARE_MARKER_PX) drawMarker(context, x, y, mark);
    else context.fillRect(x - side / 2, y - side / 2, side, side);
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {number} x
 * @param {number} y
 * @param {Marker} marker
 */
function drawMarker(context, x, y, { shape = "o", size, hollow }) {
  const vertices = MARKER_VERTICES[shape];
  context.beginPath();
  if (vertices) {
    for (let i = 0; i < vertices.length; i += 2) {
      context.lineTo(x + (vertices[i] * size) / 2, y + (vertices[i + 1] * size) / 2);
    }
    context.closePath();
  } else context.arc(x, y, size / 2, 0, 2 * Math.PI);
  if (hollow) context.stroke();
  else context.fill();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Transform} transform
 * @param {Segments} mark
 */
function drawSegments(context, { toPixelX, toPixelY }, { start, end, arrow }) {
  for (let i = 0; i < start.length; i += 2) {
    const x0 = toPixelX(start[i]);
    const y0 = toPixelY(start[i + 1]);
    const x1 = toPixelX(end[i]);
    const y1 = toPixelY(end[i + 1]);
    strokeLine(context, x0, y0, x1, y1);
    if (!arrow) continue;
    const angle = Math.atan2(y1 - y0, x1 - x0);
    const headLength = Math.min(10, Math.hypot(x1 - x0, y1 - y0));
    context.beginPath();
    context.moveTo(x1, y1);
    for (const edgeAngle of [angle - 0.4, angle + 0.4]) {
      context.lineTo(x1 - headLength * Math.cos(edgeAngle), y1 - headLength * Math.sin(edgeAngle));
    }
    context.fill();
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Transform} transform
 * @param {Trace} mark
 */
function drawTrace(context, { toPixelX, toPixelY }, { xy, history = [] }) {
  context.lineWidth = 2.5;
  context.lineCap = "round";
  context.beginPath();
  let previousIndex = -Infinity;
  history.forEach(([x, y], index) => {
    // The offset gives an isolated point a nonzero length, so that its line caps are drawn.
    if (index - previousIndex > MAX_TRACE_STEP) context.moveTo(toPixelX(x) - 0.1, toPixelY(y));
    context.lineTo(toPixelX(x), toPixelY(y));
    previousIndex = index;
  });
  context.stroke();
  drawMarker(context, toPixelX(xy[0]), toPixelY(xy[1]), { size: 9 });
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Transform} transform
 * @param {Coordinates} xy
 * @param {number} start
 * @param {number} end
 */
function buildPath(context, { toPixelX, toPixelY }, xy, start, end) {
  context.beginPath();
  for (let i = start; i < end; i += 2) context.lineTo(toPixelX(xy[i]), toPixelY(xy[i + 1]));
}

// One panel's canvas, and its cached layers.

/** @import { Viewport } from "./axes.js" */
/** @import { Mark, Panel } from "./types.js" */

import { computeViewport, drawAxes } from "./axes.js";
import { appendElement, getPixelRatio, resetContext } from "./dom.js";
import { drawMark, MAX_SQUARE_MARKER_PX } from "./marks.js";
import { rasterizePoints } from "./raster.js";

/** Below this number of coordinates, drawing a mark is faster than copying a cached layer. */
const MIN_CACHED_COORDINATES = 500;
/** From this number of coordinates, rasterizing small points is faster than drawing each. */
const MIN_RASTERIZED_COORDINATES = 4000;
const CLIP_MARGIN_PX = 5;

export class PanelView {
  width = 0;
  /** @type {{panel: Panel, viewport: Viewport} | undefined} What the canvas displays. */
  displayed;
  /** @type {{mark: Mark, canvas?: HTMLCanvasElement}[]} */
  #layers = [];
  #layoutKey = "";

  /**
   * @param {HTMLElement} parent
   * @param {number} height
   */
  constructor(parent, height) {
    this.height = height;
    this.canvas = appendElement(parent, "canvas");
    this.canvas.style.height = `${height}px`;
  }

  /**
   * @param {Panel} panel
   * @param {string} textColor
   */
  draw(panel, textColor) {
    if (!this.width) return; // detached, or in a hidden tab
    const context = resetContext(this.canvas, this.width, this.height);
    const viewport = this.#updateLayout(context, panel, textColor);
    this.displayed = { panel, viewport };
    drawAxes(context, viewport, panel, textColor);
    const { left, top, width, height } = viewport;
    const margin = CLIP_MARGIN_PX;
    context.save();
    context.beginPath();
    // Integer bounds avoid an antialiased clip, which slows every draw call.
    const [x, y] = [Math.floor(left - margin), Math.floor(top - margin)];
    context.rect(x, y, Math.ceil(width + 2 * margin), Math.ceil(height + 2 * margin));
    context.clip();
    if (panel.draw_pass_count > 1) {
      rasterizePoints(context, viewport, panel.marks, panel.draw_pass_count, textColor);
    } else {
      for (const [index, mark] of panel.marks.entries()) {
        if (mark.kind !== "Text") this.#drawLayer(context, viewport, mark, index, textColor);
      }
    }
    context.restore();
    for (const mark of panel.marks) {
      if (mark.kind === "Text") drawMark(context, viewport, mark, textColor);
    }
  }

  /**
   * Return the viewport, and discard the cached layers if it has changed.
   * @param {CanvasRenderingContext2D} context
   * @param {Panel} panel
   * @param {string} textColor
   */
  #updateLayout(context, panel, textColor) {
    const measureText = (/** @type {string} */ text) => context.measureText(text).width;
    const viewport = computeViewport(panel, this.width, this.height, measureText);
    const { x_limits, y_limits } = panel;
    const key = JSON.stringify([viewport, x_limits, y_limits, textColor, getPixelRatio()]);
    if (key !== this.#layoutKey) this.#layers = [];
    this.#layoutKey = key;
    return viewport;
  }

  /**
   * Draw `mark`. A large mark that is the same object in consecutive frames is cached as a bitmap.
   * @param {CanvasRenderingContext2D} context
   * @param {Viewport} viewport
   * @param {Mark} mark
   * @param {number} index
   * @param {string} textColor
   */
  #drawLayer(context, viewport, mark, index, textColor) {
    const hasSmallPoints = mark.kind === "Points" && mark.size <= MAX_SQUARE_MARKER_PX;
    const layer = this.#layers[index];
    const coordinates = "xy" in mark ? mark.xy : "start" in mark ? mark.start : mark.vertices;
    if (layer?.mark !== mark || coordinates.length < MIN_CACHED_COORDINATES) {
      this.#layers[index] = { mark };
      if (hasSmallPoints && coordinates.length >= MIN_RASTERIZED_COORDINATES) {
        rasterizePoints(context, viewport, [mark], 1, textColor);
      } else drawMark(context, viewport, mark, textColor);
      return;
    }
    if (!layer.canvas) {
      layer.canvas = document.createElement("canvas");
      drawMark(resetContext(layer.canvas, this.width, this.height), viewport, mark, textColor);
    }
    context.drawImage(layer.canvas, 0, 0, this.width, this.height);
  }
}

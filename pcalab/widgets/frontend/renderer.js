// Display serialized frames in an element. The renderer knows no statistics and no host.

/** @import { Frames } from "./decode.js" */
/** @import { Panel, Scene } from "./types.js" */

/**
 * @typedef {object} Host The callbacks through which pointer input reaches the host's controls.
 * @property {(indices: number[]) => void} setSliderIndices The host moves its sliders, and then
 *   calls `Renderer.setSliderIndices`.
 * @property {() => void} focusMainSlider Called when a drag starts.
 * @property {(index: number, x: number, y: number) => void} [movePoint] Requests frames with a
 *   draggable point at (x, y), in data units.
 */

import { appendElement, setText } from "./dom.js";
import { appendLegendEntry } from "./legend.js";
import { sum } from "./math.js";
import { PanelView } from "./panel-view.js";
import { addPointerListeners } from "./pointer.js";
import { PointSearch } from "./search.js";

export class Renderer {
  canDragPoints = false;
  /** @type {PanelView[]} */
  #views = [];
  /** @type {HTMLElement[]} */
  #readoutValues = [];
  /** @type {Set<number>} The indices of the main slider that traces include. */
  #visitedIndices = new Set();
  /** @type {Map<HTMLElement, string>} */
  #contentKeys = new Map();
  /** @type {{index: number, x: number, y: number} | null} */
  #draggedPoint = null;
  #textColor = "";
  #animationFrame = 0;
  #resizeObserver = new ResizeObserver(() => this.#measureViews());

  /**
   * @param {HTMLElement} parent
   * @param {Host} host
   * @param {Frames} frames
   * @param {number[]} sliderIndices
   */
  constructor(parent, host, frames, sliderIndices) {
    this.host = host;
    this.frames = frames;
    this.sliderIndices = sliderIndices;
    this.root = appendElement(parent, "div", "scene");
    this.search = new PointSearch(this.root);
    this.readouts = appendElement(this.root, "div", "readouts");
    this.message = appendElement(this.root, "div", "message");
    this.columns = appendElement(this.root, "div", "columns");
    this.legend = appendElement(this.root, "div", "legend");
    this.footnote = appendElement(this.root, "div", "footnote");
    this.tooltip = appendElement(this.root, "div", "tooltip");
    this.overlay = appendElement(this.root, "div", "overlay");
    this.message.role = "status";
    this.columns.role = "img";
    this.overlay.role = "alert";
    this.#requestDraw();
  }

  /** @param {Frames} frames */
  setFrames(frames) {
    this.frames = frames;
    this.setSliderIndices(this.sliderIndices);
  }

  /** @param {number[]} indices */
  setSliderIndices(indices) {
    this.sliderIndices = indices;
    setText(this.tooltip, "");
    this.#requestDraw();
  }

  /**
   * Cover the scene with `text` while it does not match the controls; "" uncovers it.
   * @param {string} text
   */
  setOverlay(text) {
    setText(this.overlay, text);
  }

  /** @param {string} color A CSS colour, or "" for the computed colour of the element. */
  setTextColor(color) {
    this.#textColor = color;
    this.#requestDraw();
  }

  dispose() {
    this.#resizeObserver.disconnect();
    cancelAnimationFrame(this.#animationFrame);
  }

  /**
   * Return a panel at another index of the main slider, with the other sliders unchanged.
   * @param {number} mainIndex
   * @param {number} panelIndex
   */
  getPanel(mainIndex, panelIndex) {
    return this.frames.getScene(this.sliderIndices.with(0, mainIndex)).columns.flat()[panelIndex];
  }

  /**
   * Draw the point at the pointer at once. The other marks follow when the host sends frames.
   * @param {number} index
   * @param {number} x
   * @param {number} y
   */
  dragPoint(index, x, y) {
    this.#draggedPoint = { index, x, y };
    this.#requestDraw();
    this.host.movePoint?.(index, x, y);
  }

  endPointDrag() {
    this.#draggedPoint = null;
  }

  #requestDraw() {
    this.#animationFrame ||= requestAnimationFrame(() => {
      this.#animationFrame = 0;
      this.#draw();
    });
  }

  #measureViews() {
    // A hidden element has width 0. Keep the last width, so that it is drawn when it reappears.
    for (const view of this.#views) view.width = view.canvas.clientWidth || view.width;
    this.#draw();
  }

  #draw() {
    const scene = this.frames.getScene(this.sliderIndices);
    const textColor = this.#textColor || getComputedStyle(this.root).color;
    const panels = scene.columns.flat();
    this.#visitedIndices.add(this.sliderIndices[0]);
    const heights = scene.columns.map((column) => column.map((panel) => panel.height_ratio));
    if (this.#clearIfChanged(this.columns, [heights, scene.width_ratios, scene.height])) {
      this.#createViews(scene);
    }
    for (const [index, panel] of panels.entries()) {
      const hasDraggableMark = panel.marks.some((mark) => mark.kind === "Points" && mark.draggable);
      const capturesTouch =
        panel.drag_handles || panel.orbit_controls || (hasDraggableMark && this.canDragPoints);
      this.#views[index].canvas.style.touchAction = capturesTouch ? "none" : "";
      this.#views[index].draw(this.#addInteractionState(panel, index), textColor);
    }
    this.#updateText(scene, textColor);
    this.search.update(this.#views[panels.findIndex((panel) => panel.searchable)]);
  }

  /**
   * Empty `element` and return true, unless its content was built for an equal `key`.
   * @param {HTMLElement} element
   * @param {unknown} key
   */
  #clearIfChanged(element, key) {
    const json = JSON.stringify(key);
    if (this.#contentKeys.get(element) === json) return false;
    this.#contentKeys.set(element, json);
    element.replaceChildren();
    return true;
  }

  /** @param {Scene} scene */
  #createViews({ columns, width_ratios, height }) {
    this.#resizeObserver.disconnect();
    this.#views = columns.flatMap((panels, index) => {
      const column = appendElement(this.columns, "div", "column");
      column.style.flex = `${(100 * width_ratios[index]) / sum(width_ratios)} 1 0`;
      const unitHeight = height / sum(panels.map((panel) => panel.height_ratio));
      return panels.map(
        (panel) => new PanelView(column, Math.round(unitHeight * panel.height_ratio)),
      );
    });
    for (const [index, view] of this.#views.entries()) {
      addPointerListeners(this, view, index);
      this.#resizeObserver.observe(view.canvas);
    }
  }

  /**
   * Return `panel` with the history of its traces and the position of the dragged point.
   * @param {Panel} panel
   * @param {number} panelIndex
   * @returns {Panel}
   */
  #addInteractionState(panel, panelIndex) {
    const marks = panel.marks.map((mark, markIndex) => {
      if (mark.kind === "Points" && mark.draggable && this.#draggedPoint) {
        const { index, x, y } = this.#draggedPoint;
        return { ...mark, xy: [...mark.xy].toSpliced(2 * index, 2, x, y) };
      }
      if (mark.kind !== "Trace") return mark;
      const history = [];
      for (const index of this.#visitedIndices) {
        const visitedMark = this.getPanel(index, panelIndex).marks[markIndex];
        if (visitedMark.kind === "Trace") history[index] = visitedMark.xy;
      }
      return { ...mark, history };
    });
    return { ...panel, marks };
  }

  /**
   * @param {Scene} scene
   * @param {string} textColor
   */
  #updateText(scene, textColor) {
    const names = scene.readouts.map(([name]) => name);
    if (this.#clearIfChanged(this.readouts, names)) {
      this.#readoutValues = names.map((name) =>
        appendElement(appendElement(this.readouts, "span", "", name), "b"),
      );
    }
    for (const [i, [, value]] of scene.readouts.entries()) setText(this.#readoutValues[i], value);

    const marks = scene.columns.flat().flatMap((panel) => panel.marks.filter(({ label }) => label));
    const entries = [...new Map(marks.map((mark) => [mark.label, mark])).values()];
    const styles = entries.map((mark) => [mark.label, mark.color, "shape" in mark && mark.shape]);
    if (this.#clearIfChanged(this.legend, [styles, textColor])) {
      for (const mark of entries) appendLegendEntry(this.legend, mark, textColor);
    }
    setText(this.message, scene.message);
    setText(this.footnote, `${scene.simulated ? "Simulated data. " : ""}${scene.footnote}`);
    if (this.columns.ariaLabel !== scene.description) this.columns.ariaLabel = scene.description;
  }
}

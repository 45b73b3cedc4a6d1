// Connect the renderer to native inputs and precomputed frames.

import { setText } from "../../dom.js";
import { Renderer } from "../../renderer.js";
import { FrameStore } from "./frame-store.js";
import { addFullScreenButton } from "./full-screen.js";
import { queryAll } from "./query.js";

/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

/** A file that loads within this delay causes no overlay, which would only flicker. */
const STALE_DELAY_MS = 250;

const DEFERRAL_MS = 50;

export class BookHost {
  /** @type {Renderer | undefined} */
  #renderer;
  #staleTimer = 0;

  /**
   * @param {HTMLElement} element
   * @param {boolean} isDeferred Whether the first draw waits until the page has been painted.
   */
  constructor(element, isDeferred) {
    this.element = element;
    /** @type {HTMLInputElement[]} */
    this.sliders = queryAll(element, "[data-role=slider]");
    /** @type {Control[]} */
    this.controls = queryAll(element, "[data-role=control]");
    this.store = new FrameStore(element, () => {
      if (this.#renderer || !isDeferred) this.#updateFrames();
      else requestAnimationFrame(() => setTimeout(() => this.#updateFrames(), DEFERRAL_MS));
    });

    for (const control of [...this.sliders, ...this.controls]) updateValueLabel(control);
    for (const slider of this.sliders) slider.oninput = () => this.#updateSliders();
    for (const control of this.controls) {
      control.oninput = () => {
        updateValueLabel(control);
        this.#updateFrames();
      };
      control.onfocus = control.onpointerenter = () => this.#prefetchValues(control);
      control.onchange = () => this.#prefetchValues(control);
    }
    queryAll(element, "form")[0].onsubmit = () => false;
    const updateColor = () => this.#renderer?.setTextColor("");
    new MutationObserver(updateColor).observe(document.documentElement, {
      attributeFilter: ["data-theme"],
    });
    addFullScreenButton(element, updateColor);
  }

  /** @param {number[]} indices */
  setSliderIndices(indices) {
    for (const [axis, slider] of this.sliders.entries()) slider.valueAsNumber = indices[axis];
    this.#updateSliders();
  }

  focusMainSlider() {
    this.sliders[0]?.focus({ preventScroll: true });
  }

  #updateSliders() {
    for (const slider of this.sliders) updateValueLabel(slider);
    this.#renderer?.setSliderIndices(this.sliders.map(getIndex));
  }

  /** @param {(control: Control) => number} selectIndex */
  #getCombinationIndex(selectIndex = getIndex) {
    return this.controls.reduce(
      (sum, control) => sum * getCount(control) + selectIndex(control),
      0,
    );
  }

  /** Display the frames for the current controls, or cover the scene until they have loaded. */
  #updateFrames() {
    clearTimeout(this.#staleTimer);
    const index = this.#getCombinationIndex();
    const frames = this.store.getFrames(index);
    if (frames === undefined) {
      const showOverlay = () => this.#renderer?.setOverlay("Loading this plot…");
      this.#staleTimer = window.setTimeout(showOverlay, STALE_DELAY_MS);
      this.store.requestFrames(index, () => this.#reportLoadError());
    } else if (typeof frames === "string") {
      this.#renderer?.setOverlay(`These settings cannot be drawn: ${frames}`);
    } else {
      const [view] = queryAll(this.element, ".pcalab-view");
      view.classList.add("pcalab-loaded");
      this.#renderer ??= new Renderer(view, this, frames, this.sliders.map(getIndex));
      if (this.#renderer.frames !== frames) this.#renderer.setFrames(frames);
      this.#renderer.setOverlay("");
    }
  }

  #reportLoadError() {
    if (this.store.getFrames(this.#getCombinationIndex()) !== undefined) return;
    clearTimeout(this.#staleTimer);
    this.#renderer?.setOverlay("This plot did not load. Check your connection, and try again.");
  }

  /**
   * Load the frames for the values of `target` next to the current one, before it changes.
   * @param {Control} target
   */
  #prefetchValues(target) {
    for (const value of [getIndex(target) - 1, getIndex(target) + 1]) {
      if (value < 0 || value >= getCount(target)) continue;
      const index = this.#getCombinationIndex((item) => (item === target ? value : getIndex(item)));
      this.store.requestFrames(index, () => this.#reportLoadError());
    }
  }
}

/** @param {Control} control */
function getCount(control) {
  return Number(control.dataset.count);
}

/** @param {Control} control A checkbox has the indices 0 and 1, or only 0 if it is fixed. */
function getIndex(control) {
  if (control instanceof HTMLSelectElement) return control.selectedIndex;
  return Math.min(
    control.type === "range" ? +control.value : +control.checked,
    getCount(control) - 1,
  );
}

/** @param {Control} control Only a slider has a label for its value. */
function updateValueLabel(control) {
  if (!control.dataset.labels || !control.nextElementSibling) return;
  const label = JSON.parse(control.dataset.labels)[getIndex(control)];
  control.setAttribute("aria-valuetext", label);
  setText(control.nextElementSibling, label);
}

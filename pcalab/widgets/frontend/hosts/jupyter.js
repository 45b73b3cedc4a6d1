// The Jupyter host: connects the renderer to the ipywidgets models of pcalab/widgets/adapter.py.

/**
 * @typedef {object} Model The members of an ipywidgets WidgetModel that this file uses.
 * @property {string} model_id
 * @property {string} name
 * @property {string} module
 * @property {boolean} comm_live
 * @property {any} widget_manager
 * @property {(name: string) => any} get
 * @property {(name: string, value: unknown) => void} set
 * @property {(dropDefaults: boolean) => object} get_state
 * @property {(state: object) => object} serialize
 * @property {(callbacks?: object) => void} save_changes
 * @property {(events: string, callback: () => void) => void} on
 * @property {(events: string, callback: () => void) => void} off
 */

import { Frames } from "../decode.js";
import { appendElement, setText } from "../dom.js";
import { argmin } from "../math.js";
import { Renderer } from "../renderer.js";

const VIEW_MIME_TYPE = "application/vnd.jupyter.widget-view+json";
const STATE_MIME_TYPE = "application/vnd.jupyter.widget-state+json";
/** A kernel that replies within this delay causes no overlay, which would only flicker. */
const STALE_DELAY_MS = 250;

/** One view of a SceneWidget. */
class JupyterHost {
  #staleTimer = 0;

  /**
   * @param {HTMLElement} element
   * @param {Model} container
   * @param {Model[]} sliders
   * @param {Model[]} controls
   * @param {AbortSignal} signal Aborted when the view is removed.
   */
  constructor(element, container, sliders, controls, signal) {
    this.element = element;
    this.container = container;
    this.sliders = sliders;
    this.controls = controls;
    this.signal = signal;
    this.notice = appendElement(element, "div", "notice");
    this.renderer = new Renderer(element, this, this.#decodeFrames(), sliders.map(getIndex));
    signal.addEventListener("abort", () => this.renderer.dispose());

    this.#listen([container], "change:frames change:string_tables", () =>
      this.renderer.setFrames(this.#decodeFrames()),
    );
    this.#listen([container], "change:frame_inputs", () => this.#cancelStaleTimer());
    this.#listen([container, ...controls], "change", () => this.#updateOverlay());
    this.#listen([container], "comm_live_update", () => this.#updateConnection());
    this.#listen(sliders, "change:index", () =>
      this.renderer.setSliderIndices(sliders.map(getIndex)),
    );
    this.#updateConnection();
    this.#observeTheme();
    this.#deferSliderSync();
    this.#handleKeyboard();
    this.#labelSliderHandles();
  }

  /** @param {number[]} indices */
  setSliderIndices(indices) {
    for (const [axis, slider] of this.sliders.entries()) setIndex(slider, indices[axis]);
  }

  focusMainSlider() {
    focusHandle(this.element.closest(".pcalab-widget")?.querySelector(".pcalab-slider"));
  }

  /**
   * ipywidgets keeps at most one update in flight, so pointer moves do not queue in the kernel.
   * @param {number} index
   * @param {number} x
   * @param {number} y
   */
  movePoint(index, x, y) {
    /** @type {number[][]} */
    const points = this.container.get("dragged_points");
    const otherPoints = points.filter(([pointIndex]) => pointIndex !== index);
    this.container.set("dragged_points", [...otherPoints, [index, x, y]]);
    this.container.save_changes();
  }

  #decodeFrames() {
    return new Frames(this.container.get("frames"), this.container.get("string_tables"));
  }

  /**
   * @param {Model[]} models
   * @param {string} events
   * @param {() => void} callback
   */
  #listen(models, events, callback) {
    for (const model of models) {
      model.on(events, callback);
      this.signal.addEventListener("abort", () => model.off(events, callback));
    }
  }

  /**
   * Return the ancestor of the event's target that matches `selector`, if it is in this widget.
   * @param {Event} event
   * @param {string} selector
   */
  #findTarget({ target }, selector) {
    const match = target instanceof Element ? target.closest(selector) : null;
    return this.element.closest(".pcalab-widget")?.contains(match) ? match : null;
  }

  #cancelStaleTimer() {
    clearTimeout(this.#staleTimer);
    this.#staleTimer = 0;
  }

  /** Cover the scene while the frames were computed for other inputs than the current ones. */
  #updateOverlay() {
    const { control_indices, dragged_points } = this.container.get("frame_inputs");
    const inputs = [this.controls.map(getIndex), this.container.get("dragged_points")];
    if (JSON.stringify(inputs) === JSON.stringify([control_indices, dragged_points])) {
      this.#cancelStaleTimer();
      this.renderer.setOverlay(this.container.get("error_message"));
      return;
    }
    const showOverlay = () => this.renderer.setOverlay("Waiting for Python to update this plot…");
    this.#staleTimer ||= window.setTimeout(showOverlay, STALE_DELAY_MS);
  }

  /** Without a kernel, disable the controls at the values for which the frames were computed. */
  #updateConnection() {
    const isConnected = this.container.comm_live;
    this.renderer.canDragPoints = isConnected;
    if (!isConnected) {
      const { control_indices, dragged_points } = this.container.get("frame_inputs");
      this.container.set("dragged_points", dragged_points);
      for (const [i, control] of this.controls.entries()) {
        setIndex(control, control_indices[i]);
        control.set("disabled", true);
      }
      const { columns } = this.renderer.frames.getScene(this.renderer.sliderIndices);
      const marks = columns.flat().flatMap((panel) => panel.marks);
      const hasDraggableMark = marks.some((mark) => mark.kind === "Points" && mark.draggable);
      const feature = hasDraggableMark ? "drag the points" : "use the greyed controls";
      if (hasDraggableMark || this.controls.length) {
        setText(this.notice, `To ${feature}, choose Run ▸ Run All Cells.`);
      }
    }
    this.#updateOverlay();
  }

  #observeTheme() {
    // JupyterLab sets this attribute before the theme's style sheet has loaded.
    const updateColor = () => {
      /** @type {Record<string, string>} */
      const colors = { true: "#222222", false: "#eeeeee" };
      this.renderer.setTextColor(colors[String(document.body.dataset.jpThemeLight)] ?? "");
    };
    const observer = new MutationObserver(updateColor);
    observer.observe(document.body, { attributeFilter: ["data-jp-theme-light"] });
    this.signal.addEventListener("abort", () => observer.disconnect());
    updateColor();
  }

  /** Sync the sliders on pointerup only: per-move comm messages halve the frame rate. */
  #deferSliderSync() {
    let isDragging = false;
    for (const slider of this.sliders) {
      const saveChanges = Object.getPrototypeOf(slider).save_changes.bind(slider);
      slider.save_changes = (callbacks) => isDragging || saveChanges(callbacks);
    }
    const updateDragState = (/** @type {PointerEvent} */ event) => {
      const wasDragging = isDragging;
      const isPress = event.type === "pointerdown" && event.button === 0;
      isDragging = isPress && !!this.#findTarget(event, ".pcalab-slider, .pcalab-columns");
      if (wasDragging) for (const slider of this.sliders) slider.save_changes();
    };
    for (const type of /** @type {const} */ (["pointerdown", "pointerup", "pointercancel"])) {
      addEventListener(type, updateDragState, { capture: true, signal: this.signal });
    }
  }

  /** @param {Element} descendant An element of a slider's view. */
  #getSliderModel(descendant) {
    const models = [...this.sliders, ...this.controls].filter(({ name }) =>
      name.includes("Slider"),
    );
    const views = this.element.closest(".pcalab-widget")?.querySelectorAll(".widget-slider") ?? [];
    return models[[...views].findIndex((view) => view.contains(descendant))];
  }

  /** Give screen readers a focused slider's label and value. ipywidgets gives only its index. */
  #labelSliderHandles() {
    const labelHandle = (/** @type {Event} */ event) => {
      const handle = this.#findTarget(event, ".noUi-handle:not([aria-label])");
      if (!handle) return;
      const slider = this.#getSliderModel(handle);
      handle.ariaLabel = slider.get("description");
      const { noUiSlider } = /** @type {any} */ (handle.closest(".noUi-target"));
      noUiSlider.on("update", (/** @type {number[]} */ [index]) => {
        handle.ariaValueText = slider.get("_options_labels")[index];
      });
    };
    document.body.addEventListener("focusin", labelHandle, { signal: this.signal });
  }

  #handleKeyboard() {
    const options = { signal: this.signal };

    // ipywidgets makes a SelectionSlider's readout editable, but ignores the typed text.
    const commitReadout = (/** @type {Event} */ event) => {
      const readout = this.#findTarget(event, ".widget-readout");
      if (!readout) return;
      const slider = this.#getSliderModel(readout);
      /** @type {string[]} */
      const labels = slider.get("_options_labels");
      const typedValue = parseNumber(readout.textContent ?? "");
      const index = argmin(labels.map((label) => Math.abs(parseNumber(label) - typedValue)));
      if (index >= 0) setIndex(slider, index);
      readout.textContent = labels[getIndex(slider)];
    };
    document.body.addEventListener("focusout", commitReadout, options);

    const handleKeyDown = (/** @type {KeyboardEvent} */ event) => {
      if (event.key === "Enter" && this.#findTarget(event, ".widget-readout")) {
        event.preventDefault();
        event.stopPropagation();
        focusHandle(this.#findTarget(event, ".widget-slider"));
      }
      // JupyterLab binds these keys on the document: the arrows change cell, and "x" cuts one.
      const isControlKey = /^(Arrow\w+|.)$/.test(event.key) && !event.ctrlKey && !event.metaKey;
      if (isControlKey && this.#findTarget(event, "select, input, button, .noUi-handle")) {
        event.stopPropagation();
      }
    };
    document.body.addEventListener("keydown", handleKeyDown, options);

    // After a drag of a slider, the arrow keys continue to move it.
    /** @type {Element | null} */
    let pressedSlider = null;
    const recordPress = (/** @type {Event} */ event) => {
      pressedSlider = this.#findTarget(event, ".slider-container");
    };
    addEventListener("pointerdown", recordPress, { ...options, capture: true });
    addEventListener("pointerup", () => focusHandle(pressedSlider), { ...options, capture: true });
  }
}

/** @param {Model} control A checkbox has the indices 0 and 1. */
function getIndex(control) {
  return Number(control.get("index") ?? control.get("value"));
}

/**
 * @param {Model} control
 * @param {number} index
 */
function setIndex(control, index) {
  if (control.name === "CheckboxModel") control.set("value", Boolean(index));
  else control.set("index", index);
  control.save_changes();
}

/** @param {Element | null | undefined} slider */
function focusHandle(slider) {
  const handle = slider?.querySelector(".noUi-handle");
  if (handle instanceof HTMLElement) handle.focus({ preventScroll: true });
}

/** @param {string} text A number with optional symbols, such as "5,635" or "× 0.5". */
function parseNumber(text) {
  return Number.parseFloat(text.replace("−", "-").replace(/[^\d.-]/g, ""));
}

/**
 * Return `model` and the models that it depends on.
 * @param {Model} model
 * @returns {Model[]}
 */
function collectModels(model) {
  const dependencies = [model.get("layout"), model.get("style"), ...(model.get("children") ?? [])];
  return [model, ...dependencies.filter(Boolean).flatMap(collectModels)];
}

/**
 * JupyterLab saves only the models that have a kernel, so saving a reopened notebook would delete
 * its widgets' state. Add the models of `container` to each save while an output displays it.
 * @param {Model} container
 * @param {any} context The notebook's DocumentRegistry.Context.
 */
function preserveRestoredState(container, context) {
  const isDisplayed = () =>
    [...context.model.cells].some(({ outputs }) =>
      Array.from({ length: outputs?.length ?? 0 }, (_, index) => outputs.get(index)).some(
        ({ data }) => data[VIEW_MIME_TYPE]?.model_id === container.model_id,
      ),
    );
  const metadata = context.model.getMetadata("widgets");
  if (!metadata?.[STATE_MIME_TYPE] || !isDisplayed()) return;
  for (const model of collectModels(container)) {
    metadata[STATE_MIME_TYPE].state[model.model_id] = {
      model_name: model.name,
      model_module: model.module,
      model_module_version: model.get("_model_module_version"),
      state: model.serialize(model.get_state(true)),
    };
  }
  context.model.setMetadata("widgets", metadata);
}

export default {
  /**
   * Called once for each model, even if its output is not rendered.
   * @param {{model: Model, signal: AbortSignal}} options
   */
  async initialize({ model, signal }) {
    const { context } = model.widget_manager; // only JupyterLab's notebook manager has one
    if (!context) return;
    /** @type {Model} */
    const container = await model.widget_manager.get_model(model.get("container_id"));
    const handleSave = (/** @type {unknown} */ _, /** @type {string} */ status) => {
      if (status === "started" && !container.comm_live) preserveRestoredState(container, context);
    };
    // The manager disconnects its models when the kernel restarts, but not when it shuts down.
    const handleKernelChange = (/** @type {unknown} */ _, /** @type {any} */ { oldValue }) => {
      if (oldValue) for (const member of collectModels(container)) member.comm_live = false;
    };
    context.saveState.connect(handleSave);
    context.sessionContext.kernelChanged.connect(handleKernelChange);
    signal.addEventListener("abort", () => {
      context.saveState.disconnect(handleSave);
      context.sessionContext.kernelChanged.disconnect(handleKernelChange);
    });
  },

  /** @param {{model: Model, el: HTMLElement, signal: AbortSignal}} options */
  async render({ model, el, signal }) {
    const getModel = (/** @type {string} */ id) => model.widget_manager.get_model(id);
    const container = await getModel(model.get("container_id"));
    const sliders = await Promise.all(model.get("slider_ids").map(getModel));
    const controls = await Promise.all(model.get("control_ids").map(getModel));
    if (!signal.aborted) new JupyterHost(el, container, sliders, controls, signal);
  },
};

// Find points by name, and pin their labels. Pins are stored by name, so they survive new frames.

/** @import { PanelView } from "./panel-view.js" */

import { appendElement, setText } from "./dom.js";
import { filterPoints, getPointName, searchPoints } from "./hit-test.js";

const MAX_LABELED_MATCHES = 20;

export class PointSearch {
  /** @type {Set<string>} */
  #pinnedNames = new Set();
  /** @type {string[]} */
  #matchedNames = [];
  /** @type {PanelView | undefined} */
  #view;

  /** @param {HTMLElement} parent Must be the offset parent of the canvases. */
  constructor(parent) {
    this.toolbar = appendElement(parent, "div", "search");
    this.toolbar.hidden = true;
    this.input = appendElement(this.toolbar, "input");
    this.input.type = "search";
    this.input.placeholder = this.input.ariaLabel = "Find a sample";
    this.unpinButton = appendElement(this.toolbar, "button", "", "Unpin all");
    this.status = appendElement(this.toolbar, "span");
    this.status.role = "status";
    this.labels = appendElement(parent, "div");

    this.input.oninput = () => this.update(this.#view);
    this.input.onkeydown = ({ key }) => {
      if (key !== "Enter" || !this.#matchedNames.length) return;
      for (const name of this.#matchedNames) this.#pinnedNames.add(name);
      this.input.value = "";
      this.update(this.#view);
    };
    this.unpinButton.onclick = () => {
      this.#pinnedNames.clear();
      this.update(this.#view);
    };
  }

  /** @param {string} name */
  togglePin(name) {
    if (!this.#pinnedNames.delete(name)) this.#pinnedNames.add(name);
    this.update(this.#view);
  }

  /**
   * Label the pinned points and the current matches.
   * @param {PanelView | undefined} view The view of the searchable panel, if there is one.
   */
  update(view) {
    if (!view && !this.#view) return;
    this.#view = view;
    this.toolbar.hidden = !view;
    this.unpinButton.hidden = !this.#pinnedNames.size;
    this.labels.replaceChildren();
    if (!view?.displayed) return;
    const { panel, viewport } = view.displayed;
    const matches = searchPoints(panel.marks, this.input.value);
    this.#matchedNames = matches.slice(0, MAX_LABELED_MATCHES).map(getPointName);
    setText(this.status, this.input.value.trim() && describeMatches(matches.length));

    const names = new Set([...this.#pinnedNames, ...this.#matchedNames]);
    if (!names.size) return;
    const { offsetLeft, offsetTop } = view.canvas;
    for (const point of filterPoints(panel.marks, (name) => names.has(name))) {
      const label = appendElement(this.labels, "span", "pin", getPointName(point));
      label.style.left = `${offsetLeft + viewport.toPixelX(point.mark.xy[2 * point.index])}px`;
      label.style.top = `${offsetTop + viewport.toPixelY(point.mark.xy[2 * point.index + 1])}px`;
    }
  }
}

/** @param {number} count */
function describeMatches(count) {
  if (!count) return "No sample in the plot has that name.";
  const truncationNote =
    count > MAX_LABELED_MATCHES ? `; the first ${MAX_LABELED_MATCHES} are shown` : "";
  return `${count.toLocaleString("en")} found${truncationNote}. Press Enter to pin.`;
}

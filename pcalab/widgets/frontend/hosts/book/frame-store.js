// Load the files that pcalab/book/scene_files.py writes.

import { Frames } from "../../decode.js";

/** The frames of one widget, by the row-major index of a combination of its controls. */
export class FrameStore {
  /** @type {Record<number, [string, string[]] | string>} A string is an error message. */
  #entries = {};
  /** @type {Map<number, Frames>} */
  #decodedFrames = new Map();
  /** @type {Set<number>} */
  #requestedChunks = new Set();
  /** @type {number[]} */
  #chunkStarts;
  #element;

  /**
   * @param {HTMLElement} element The widget. Each file dispatches an event inside it.
   * @param {() => void} onLoad Called after a file has loaded.
   */
  constructor(element, onLoad) {
    this.#element = element;
    this.#chunkStarts = JSON.parse(element.dataset.chunkStarts ?? "[]");
    element.addEventListener("pcalab-frames", (event) => {
      Object.assign(this.#entries, /** @type {CustomEvent} */ (event).detail);
      onLoad();
    });
  }

  /**
   * Return the frames, an error message, or undefined if the file has not loaded.
   * @param {number} index
   */
  getFrames(index) {
    const entry = this.#entries[index];
    if (!Array.isArray(entry)) return entry;
    if (!this.#decodedFrames.has(index)) this.#decodedFrames.set(index, new Frames(...entry));
    return this.#decodedFrames.get(index);
  }

  /**
   * Start to load the file that holds `index`. After a failure, the next call retries.
   * @param {number} index
   * @param {() => void} onError
   */
  requestFrames(index, onError) {
    const chunk = this.#chunkStarts.findLastIndex((start) => start <= index);
    if (index in this.#entries || chunk < 0 || this.#requestedChunks.has(chunk)) return;
    this.#requestedChunks.add(chunk);
    const script = document.createElement("script");
    script.src = `${this.#element.dataset.url}/${chunk}.js`;
    script.onerror = () => {
      this.#requestedChunks.delete(chunk);
      onError();
    };
    this.#element.append(script);
  }
}

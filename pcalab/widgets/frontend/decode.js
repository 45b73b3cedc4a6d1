// Decode the output of pcalab/scenes/serialization.py, which documents the format.

/** @import { Scene } from "./types.js" */

/** The scenes for all combinations of slider indices. Each is decoded on first use. */
export class Frames {
  /** @type {Scene[]} */
  #scenes = [];
  #root;

  /**
   * @param {string} json
   * @param {string[]} stringTables
   */
  constructor(json, stringTables) {
    const { shape, root, floats } = JSON.parse(json);
    /** @type {number[]} The number of values of each slider. */
    this.shape = shape;
    const buffer = new Float32Array(Uint8Array.fromBase64(floats).buffer);
    this.#root = resolveReferences(root, buffer, stringTables);
  }

  /**
   * @param {number[]} indices One for each slider.
   * @returns {Scene}
   */
  getScene(indices) {
    const frame = this.shape.reduce((offset, length, axis) => offset * length + indices[axis], 0);
    const frameCount = this.shape.reduce((product, length) => product * length, 1);
    this.#scenes[frame] ??= selectFrame(this.#root, frame, frameCount);
    return this.#scenes[frame];
  }
}

/**
 * Replace the `$floats` and `$strings` references in `value` with their arrays.
 * @param {any} value
 * @param {Float32Array} buffer
 * @param {string[]} stringTables
 * @returns {any}
 */
function resolveReferences(value, buffer, stringTables) {
  if (value === null || typeof value !== "object") return value;
  if ("$strings" in value) return JSON.parse(stringTables[value.$strings]);
  if ("$floats" in value) return sliceArray(buffer, value.$floats, value.vertexCount);
  return applyProjection(mapValues(value, (item) => resolveReferences(item, buffer, stringTables)));
}

/**
 * Return the value of `node` in one frame. A constant is the same object in every frame.
 * @param {any} node
 * @param {number} frame
 * @param {number} frameCount
 * @returns {any}
 */
function selectFrame(node, frame, frameCount) {
  if (node.perFrame) return node.perFrame[frame];
  if (node.stacked) {
    const length = node.stacked.length / frameCount;
    return sliceArray(node.stacked, [frame * length, length], node.stacked.vertexCount);
  }
  if (!node.children) return node.constant;
  return applyProjection(mapValues(node.children, (item) => selectFrame(item, frame, frameCount)));
}

/**
 * @param {Float32Array} array
 * @param {[number, number]} range The offset and the length.
 * @param {number | undefined} vertexCount
 */
function sliceArray(array, [offset, length], vertexCount) {
  return Object.assign(array.subarray(offset, offset + length), { vertexCount });
}

/**
 * Multiply out a ProjectedCoordinates value. Return any other value unchanged.
 * @param {any} value
 */
function applyProjection(value) {
  if (value.kind !== "ProjectedCoordinates") return value;
  const { coordinates, matrix } = value;
  const dimension = matrix.length / 2;
  const xy = new Float32Array((2 * coordinates.length) / dimension);
  for (let i = 0; i < coordinates.length; i++) {
    const row = Math.floor(i / dimension);
    const column = i % dimension;
    xy[2 * row] += coordinates[i] * matrix[2 * column];
    xy[2 * row + 1] += coordinates[i] * matrix[2 * column + 1];
  }
  return xy;
}

/**
 * @param {any[] | Record<string, any>} container
 * @param {(item: any) => any} callback
 */
function mapValues(container, callback) {
  if (Array.isArray(container)) return container.map(callback);
  return Object.fromEntries(Object.entries(container).map(([key, item]) => [key, callback(item)]));
}

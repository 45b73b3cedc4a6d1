// The decoded scene model. pcalab/scenes/model.py documents the fields.

/**
 * @typedef {Float32Array | number[]} Coordinates Interleaved: x0, y0, x1, y1, ...
 * @typedef {[coordinate: number, label: string]} Tick
 *
 * @typedef {object} Style
 * @property {string} color
 * @property {number} [opacity]
 * @property {number} [width]
 * @property {boolean} [dashed]
 * @property {string} [label]
 *
 * @typedef {{size: number, shape?: string, hollow?: boolean}} Marker
 * @typedef {Style & Marker & {kind: "Points", xy: Coordinates, tooltips: string[],
 *   tooltip_variable: string, tooltip_values: Coordinates, draggable: boolean}} Points
 * @typedef {Style & {kind: "Segments", start: Coordinates, end: Coordinates,
 *   arrow: boolean}} Segments
 * @typedef {Style & {kind: "Polyline", xy: Coordinates}} Polyline
 * @typedef {Style & {kind: "Polygons", vertices: Coordinates & {vertexCount: number}}} Polygons
 * @typedef {Style & {kind: "Text", xy: Coordinates, text: string[], align: CanvasTextAlign}} Text
 * @typedef {Style & {kind: "Trace", xy: Coordinates, history?: Coordinates[]}} Trace
 *   `history` is a sparse array, indexed by the main slider's visited indices.
 * @typedef {Points | Segments | Polyline | Polygons | Text | Trace} Mark
 *
 * @typedef {object} Panel
 * @property {Mark[]} marks
 * @property {[number, number]} x_limits
 * @property {[number, number]} y_limits
 * @property {string} x_title
 * @property {string} y_title
 * @property {string} title
 * @property {boolean} equal_aspect
 * @property {Tick[]} x_ticks
 * @property {Tick[]} y_ticks
 * @property {number} height_ratio
 * @property {Coordinates | null} drag_handles
 * @property {boolean} orbit_controls
 * @property {boolean} searchable
 * @property {number} draw_pass_count
 *
 * @typedef {object} Scene
 * @property {Panel[][]} columns
 * @property {string} description
 * @property {[name: string, value: string][]} readouts
 * @property {string} message
 * @property {number[]} width_ratios
 * @property {number} height
 * @property {boolean} simulated
 * @property {string} footnote
 *
 * @typedef {object} Transform From data units to CSS pixels.
 * @property {(x: number) => number} toPixelX
 * @property {(y: number) => number} toPixelY
 */

export {};

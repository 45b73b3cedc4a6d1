/** @import { Panel, Points } from "../../pcalab/widgets/frontend/types.js" */

import assert from "node:assert/strict";
import { test } from "node:test";
import { computeViewport } from "../../pcalab/widgets/frontend/axes.js";
import {
  computeOrbitIndices,
  findNearestFrame,
  findNearestPoint,
  formatTooltip,
  getPointName,
  searchPoints,
} from "../../pcalab/widgets/frontend/hit-test.js";

const TRANSFORM = {
  toPixelX: (/** @type {number} */ x) => 10 * x,
  toPixelY: (/** @type {number} */ y) => 100 - 10 * y,
};

/**
 * @param {Partial<Points>} fields
 * @returns {Points}
 */
function createPoints(fields) {
  const tooltipFields = { tooltips: [], tooltip_variable: "", tooltip_values: [] };
  const style = { color: "red", size: 7, draggable: false };
  return { kind: "Points", xy: [], ...style, ...tooltipFields, ...fields };
}

test("the nearest point is found across marks, within the hit radius", () => {
  const marks = [createPoints({ xy: [0, 0, 5, 5] }), createPoints({ xy: [9, 9, 5.5, 5] })];
  const acceptAll = () => true;
  const nearestPoint = findNearestPoint(marks, TRANSFORM, 54, 50, acceptAll);
  assert.deepEqual(nearestPoint, { mark: marks[1], index: 1 });
  assert.equal(findNearestPoint(marks, TRANSFORM, 0, 89, acceptAll)?.index, 0);
  assert.equal(findNearestPoint(marks, TRANSFORM, 0, 87, acceptAll), null);
});

test("marks that fail the predicate are skipped", () => {
  const marks = [createPoints({ xy: [5, 5] }), createPoints({ xy: [6, 5], draggable: true })];
  const nearestPoint = findNearestPoint(marks, TRANSFORM, 50, 50, (mark) => mark.draggable);
  assert.equal(nearestPoint?.mark, marks[1]);
});

test("the nearest frame uses every handle, and ignores NaN coordinates", () => {
  const handlePairs = [0, 1].map((frame) => [frame, frame, 9 - 4 * frame, 9]);
  assert.equal(findNearestFrame(handlePairs, TRANSFORM, 55, 10), 1);
  const verticalHandles = [0, 4, 8].map((x) => [x, NaN]);
  assert.equal(findNearestFrame(verticalHandles, TRANSFORM, 45, 999), 1);
});

test("orbiting wraps the azimuth and clamps the elevation", () => {
  assert.deepEqual(computeOrbitIndices([1, 7], [73, 19], 24, 16), [70, 9]);
  assert.deepEqual(computeOrbitIndices([71, 7], [73, 19], -16, -999), [1, 0]);
});

test("search prefers an exact name, and ignores case and metadata", () => {
  const marks = [createPoints({ tooltips: ["sample S1\nsite: x", "sample S10", "sample S11"] })];
  const search = (/** @type {string} */ query) => searchPoints(marks, query).map(getPointName);
  assert.deepEqual(search(" s1 "), ["sample S1"]);
  assert.deepEqual(search("0"), ["sample S10"]);
  assert.equal(search("SAMP").length, 3);
  assert.deepEqual([search("site"), search("")], [[], []]);
});

test("a tooltip variable is rounded to six digits, or reported as missing", () => {
  const tooltip_values = new Float32Array([0.1, NaN]);
  const mark = createPoints({ tooltips: ["a", "b"], tooltip_variable: "mass", tooltip_values });
  assert.equal(formatTooltip({ mark, index: 0 }), "a\nmass: 0.1");
  assert.equal(formatTooltip({ mark, index: 1 }), "b\nmass: (missing)");
});

test("an equal-aspect viewport has one scale, and its inverse is clamped to the limits", () => {
  const fields = { x_limits: [0, 4], y_limits: [-1, 1], x_ticks: [], y_ticks: [] };
  const panel = /** @type {Panel} */ (/** @type {unknown} */ ({ ...fields, equal_aspect: true }));
  const { toPixelX, toPixelY, toDataX, toDataY } = computeViewport(panel, 428, 500, () => 0);
  assert.deepEqual([toPixelX(1) - toPixelX(0), toPixelY(0) - toPixelY(1)], [100, 100]);
  assert.deepEqual([toDataX(toPixelX(3)), toDataY(-999)], [3, 1]);
});

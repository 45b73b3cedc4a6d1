// Find points and frames from a pointer position or a name. No DOM access.

/** @import { Coordinates, Mark, Points, Transform } from "./types.js" */
/** @typedef {{mark: Points, index: number}} PointReference */

import { argmin, clamp } from "./math.js";

export const HIT_RADIUS_PX = 12;
const ORBIT_STEP_PX = 8;

/**
 * Return the nearest point within HIT_RADIUS_PX of the pixel (x, y), or null.
 * @param {Mark[]} marks
 * @param {Transform} transform
 * @param {number} x
 * @param {number} y
 * @param {(mark: Points) => boolean} predicate Selects the marks to search.
 * @returns {PointReference | null}
 */
export function findNearestPoint(marks, { toPixelX, toPixelY }, x, y, predicate) {
  let nearestPoint = null;
  let minSquaredDistance = HIT_RADIUS_PX ** 2;
  for (const mark of marks) {
    if (mark.kind !== "Points" || !predicate(mark)) continue;
    for (let i = 0; i < mark.xy.length; i += 2) {
      const squaredDistance = (toPixelX(mark.xy[i]) - x) ** 2 + (toPixelY(mark.xy[i + 1]) - y) ** 2;
      if (squaredDistance >= minSquaredDistance) continue;
      nearestPoint = { mark, index: i / 2 };
      minSquaredDistance = squaredDistance;
    }
  }
  return nearestPoint;
}

/**
 * Return the index of the frame with a handle nearest to the pixel (x, y). NaN matches anything.
 * @param {Coordinates[]} handlesByFrame
 * @param {Transform} transform
 * @param {number} x
 * @param {number} y
 */
export function findNearestFrame(handlesByFrame, { toPixelX, toPixelY }, x, y) {
  const distances = handlesByFrame.map((xy) => {
    let distance = Infinity;
    for (let i = 0; i < xy.length; i += 2) {
      const [dx, dy] = [toPixelX(xy[i]) - x, toPixelY(xy[i + 1]) - y];
      distance = Math.min(distance, Math.hypot(dx || 0, dy || 0));
    }
    return distance;
  });
  return argmin(distances);
}

/**
 * Return the azimuth and elevation indices after a drag of (dx, dy) pixels. The azimuth wraps
 * around: its first and last values are the same direction.
 * @param {number[]} startIndices
 * @param {number[]} shape
 * @param {number} dx
 * @param {number} dy
 */
export function computeOrbitIndices([azimuth, elevation], shape, dx, dy) {
  const period = shape[0] - 1;
  return [
    (((azimuth - Math.round(dx / ORBIT_STEP_PX)) % period) + period) % period,
    clamp(elevation + Math.round(dy / ORBIT_STEP_PX), 0, shape[1] - 1),
  ];
}

/** @param {PointReference} point */
export function getPointName({ mark, index }) {
  return mark.tooltips[index].split("\n", 1)[0];
}

/**
 * Return the points whose name satisfies `predicate`.
 * @param {Mark[]} marks
 * @param {(name: string) => boolean} predicate
 * @returns {PointReference[]}
 */
export function filterPoints(marks, predicate) {
  return marks
    .filter((mark) => mark.kind === "Points")
    .flatMap((mark) => mark.tooltips.map((_, index) => ({ mark, index })))
    .filter((point) => predicate(getPointName(point)));
}

/**
 * Return the points named `query` or, if there are none, those whose name contains it. Case and
 * a prefix (the "turtle" of "turtle 10") are ignored.
 * @param {Mark[]} marks
 * @param {string} query
 */
export function searchPoints(marks, query) {
  const text = query.trim().toLowerCase();
  const matches = text ? filterPoints(marks, (name) => name.toLowerCase().includes(text)) : [];
  const exactMatches = matches.filter((point) =>
    ` ${getPointName(point).toLowerCase()}`.endsWith(` ${text}`),
  );
  return exactMatches.length ? exactMatches : matches;
}

/** @param {PointReference} point */
export function formatTooltip({ mark, index }) {
  if (!mark.tooltip_variable) return mark.tooltips[index];
  const value = Number(mark.tooltip_values[index].toPrecision(6)); // the precision of float32
  const text = Math.abs(value) < 1e6 ? value : value.toExponential();
  const line = `${mark.tooltip_variable}: ${Number.isNaN(value) ? "(missing)" : text}`;
  return `${mark.tooltips[index]}\n${line}`;
}

// Numeric helpers.

/**
 * @param {number} value
 * @param {number} minimum
 * @param {number} maximum
 */
export function clamp(value, minimum, maximum) {
  return Math.max(minimum, Math.min(maximum, value));
}

/** @param {number[]} values */
export function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}

/**
 * Return the first index of the minimum, ignoring NaN; -1 if no value is below Infinity.
 * @param {number[]} values
 */
export function argmin(values) {
  return values.reduce((best, value, i) => (value < (values[best] ?? Infinity) ? i : best), -1);
}

// DOM helpers. Strings are set as text, never as HTML, because they come from users' tables.

export const FONT = "12px sans-serif";

let magnification = 1;

/**
 * Set the scale of the CSS transform that a host applies, so that canvases stay sharp under it.
 * @param {number} scale
 */
export function setMagnification(scale) {
  magnification = scale;
}

/** Return the number of canvas pixels for each CSS pixel. */
export function getPixelRatio() {
  return devicePixelRatio * magnification;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 * @param {string} [className] Without the "pcalab-" prefix.
 * @param {string} [text]
 */
export function appendElement(parent, tag, className = "", text = "") {
  const element = parent.appendChild(document.createElement(tag));
  if (className) element.className = `pcalab-${className}`;
  element.textContent = text;
  return element;
}

/**
 * Set the text only if it differs, which avoids a layout and a screen reader announcement.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * Size and clear `canvas`, and return its context with one unit per CSS pixel.
 * @param {HTMLCanvasElement} canvas
 * @param {number} width
 * @param {number} height
 */
export function resetContext(canvas, width, height) {
  const deviceWidth = Math.round(width * getPixelRatio());
  const deviceHeight = Math.round(height * getPixelRatio());
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  if (canvas.width !== deviceWidth || canvas.height !== deviceHeight) {
    canvas.width = deviceWidth;
    canvas.height = deviceHeight;
  }
  context.setTransform(deviceWidth / width, 0, 0, deviceHeight / height, 0, 0);
  context.clearRect(0, 0, width, height);
  context.font = FONT;
  context.textBaseline = "middle";
  return context;
}

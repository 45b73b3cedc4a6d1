// Typed queries for elements that the book's templates guarantee.

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {ParentNode} parent
 * @param {string} selector
 */
export function queryAll(parent, selector) {
  return /** @type {T[]} */ ([...parent.querySelectorAll(selector)]);
}

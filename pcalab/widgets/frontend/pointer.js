// Pointer input on a panel: tooltips, pins, and dragging a slider, the camera or a point.

/** @import { PanelView } from "./panel-view.js" */
/** @import { Renderer } from "./renderer.js" */
/** @import { Points } from "./types.js" */

import { setText } from "./dom.js";
import {
  computeOrbitIndices,
  findNearestFrame,
  findNearestPoint,
  formatTooltip,
  getPointName,
  HIT_RADIUS_PX,
} from "./hit-test.js";
import { clamp } from "./math.js";

const hasTooltips = (/** @type {Points} */ mark) => mark.tooltips.length > 0;

/**
 * @param {Renderer} renderer
 * @param {PanelView} view
 * @param {number} panelIndex
 */
export function addPointerListeners(renderer, view, panelIndex) {
  const { canvas } = view;
  const { tooltip, root, host } = renderer;
  /** @type {((event: PointerEvent) => void) | null} */
  let handleDrag = null;

  const isDraggable = (/** @type {Points} */ mark) => mark.draggable && renderer.canDragPoints;

  /**
   * @param {MouseEvent} event
   * @param {(mark: Points) => boolean} predicate
   */
  function findPoint({ offsetX, offsetY }, predicate) {
    if (!view.displayed) return null;
    const { panel, viewport } = view.displayed;
    return findNearestPoint(panel.marks, viewport, offsetX, offsetY, predicate);
  }

  /**
   * Return the pointermove handler for a drag that starts at `start`, or null if nothing moves.
   * @param {PointerEvent} start
   * @returns {typeof handleDrag}
   */
  function createDragHandler(start) {
    if (!view.displayed) return null;
    const { panel, viewport } = view.displayed;
    const point = findPoint(start, isDraggable);
    if (point) {
      return ({ offsetX, offsetY }) =>
        renderer.dragPoint(point.index, viewport.toDataX(offsetX), viewport.toDataY(offsetY));
    }
    const indices = renderer.sliderIndices;
    const { shape } = renderer.frames;
    if (panel.orbit_controls) {
      return ({ clientX, clientY }) => {
        const [dx, dy] = [clientX - start.clientX, clientY - start.clientY];
        host.setSliderIndices(computeOrbitIndices(indices, shape, dx, dy));
      };
    }
    if (!panel.drag_handles) return null;
    const handles = Array.from(
      { length: shape[0] },
      (_, index) => renderer.getPanel(index, panelIndex).drag_handles ?? [],
    );
    return ({ offsetX, offsetY }) =>
      host.setSliderIndices(indices.with(0, findNearestFrame(handles, viewport, offsetX, offsetY)));
  }

  /** @param {PointerEvent} event */
  function updateTooltip(event) {
    const point = findPoint(event, hasTooltips);
    setText(tooltip, point ? formatTooltip(point) : "");
    if (!point) return;
    const [x, y] = [canvas.offsetLeft + event.offsetX, canvas.offsetTop + event.offsetY];
    const isInRightHalf = x > root.offsetWidth / 2;
    tooltip.style.left = isInRightHalf ? "" : `${x + HIT_RADIUS_PX}px`;
    tooltip.style.right = isInRightHalf ? `${root.offsetWidth - x + HIT_RADIUS_PX}px` : "";
    tooltip.style.top = `${clamp(y, 0, root.offsetHeight - tooltip.offsetHeight)}px`;
  }

  canvas.onpointerdown = (event) => {
    if (event.button !== 0) return;
    updateTooltip(event);
    handleDrag = createDragHandler(event);
    if (!handleDrag) return;
    event.preventDefault(); // suppresses the mousedown event, which would move the focus
    canvas.setPointerCapture(event.pointerId);
    host.focusMainSlider();
    // A tap on a named point displays its tooltip, and only a movement starts the drag.
    const isTap = event.pointerType !== "mouse" && tooltip.textContent;
    if (!isTap && view.displayed?.panel.drag_handles) handleDrag(event);
  };
  canvas.onpointermove = (event) => {
    if (handleDrag) return handleDrag(event);
    const panel = view.displayed?.panel;
    const canDrag = panel?.drag_handles || panel?.orbit_controls || findPoint(event, isDraggable);
    canvas.style.cursor = canDrag ? "grab" : "";
    updateTooltip(event);
  };
  canvas.onlostpointercapture = () => {
    handleDrag = null;
    renderer.endPointDrag();
  };
  // A touch pointer leaves when the finger lifts, so its tooltip stays until the next tap.
  canvas.onpointerleave = ({ pointerType }) => {
    if (pointerType !== "touch") setText(tooltip, "");
  };
  canvas.onclick = (event) => {
    const point = view.displayed?.panel.searchable && findPoint(event, hasTooltips);
    if (point) renderer.search.togglePin(getPointName(point));
  };
}

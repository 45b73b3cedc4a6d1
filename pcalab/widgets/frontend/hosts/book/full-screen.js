// Magnify a widget to fill the screen. A modal dialog also works where there is no Fullscreen API.

import { appendElement, setMagnification } from "../../dom.js";
import { queryAll } from "./query.js";

/** The widget is magnified no further than leaves it this width, in its own CSS pixels. */
const MIN_LAYOUT_WIDTH_PX = 640;

/**
 * @param {HTMLElement} widget
 * @param {() => void} redraw
 */
export function addFullScreenButton(widget, redraw) {
  const [stage] = queryAll(widget, ".pcalab-stage");
  const [button] = queryAll(stage, ".pcalab-toolbar button");
  const dialog = appendElement(widget, "dialog", "dialog");
  dialog.ariaLabel = "Widget in full screen";

  /** @param {number} scale */
  function setScale(scale) {
    stage.style.width = dialog.open ? `${100 / scale}%` : "";
    stage.style.scale = dialog.open ? `${scale}` : "";
    document.documentElement.style.overflow = dialog.open ? "hidden" : "";
    setMagnification(scale);
    redraw();
  }

  function fitStage() {
    if (!dialog.open) return;
    const maxScale = dialog.clientWidth / MIN_LAYOUT_WIDTH_PX;
    // The height depends on the width, since text wraps. The second pass corrects for that.
    for (let pass = 0; pass < 2; pass++) {
      setScale(Math.max(1, Math.min(maxScale, dialog.clientHeight / (stage.offsetHeight + 1))));
    }
  }

  button.onclick = async () => {
    if (dialog.open) return dialog.close();
    // The dialog opens second, to be above the full-screen element. A refusal leaves the window.
    await document.documentElement.requestFullscreen?.().catch(() => {});
    widget.style.height = `${widget.offsetHeight}px`; // keeps the scroll position
    dialog.append(stage);
    button.textContent = "Leave full screen";
    dialog.showModal();
    fitStage();
  };
  dialog.onclose = () => {
    widget.prepend(stage);
    widget.style.height = "";
    button.textContent = "Full screen";
    setScale(1);
    button.focus({ preventScroll: true });
    if (document.fullscreenElement) document.exitFullscreen();
  };
  document.addEventListener("fullscreenchange", () => {
    if (!document.fullscreenElement) dialog.close();
  });
  const observer = new ResizeObserver(() => requestAnimationFrame(fitStage));
  observer.observe(dialog);
  observer.observe(stage);
}

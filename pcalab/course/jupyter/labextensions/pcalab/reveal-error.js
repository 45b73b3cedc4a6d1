// Run All scrolls to the last cell even if an error stops it earlier, which hides the message.

const RUN_ALL_COMMANDS = ["notebook:run-all-cells", "notebook:restart-run-all"];

/**
 * Return whether `cell` has an error that stops Run All.
 * @param {any} cell An ICellModel.
 */
function hasBlockingError(cell) {
  const outputs = Array.from({ length: cell.outputs?.length ?? 0 }, (_, i) => cell.outputs.get(i));
  const isErrorAllowed = cell.getMetadata("tags")?.includes("raises-exception");
  return !isErrorAllowed && outputs.some(({ type }) => type === "error");
}

/**
 * Keep a cell's output in view until the next input: the outputs above it are laid out lazily.
 * @param {any} notebook A Notebook widget.
 * @param {number} index
 */
async function revealOutput(notebook, index) {
  const { node } = notebook.widgets[index].outputArea;
  const observer = new ResizeObserver(() => node.scrollIntoView({ block: "center" }));
  await notebook.scrollToItem(index); // attaches the cell if the notebook is windowed
  observer.observe(notebook.viewportNode);
  for (const type of ["keydown", "pointerdown", "wheel"]) {
    addEventListener(type, () => observer.disconnect(), { capture: true, once: true });
  }
}

export default {
  id: "pcalab:reveal-error",
  autoStart: true,
  /** @param {any} app The JupyterFrontEnd. */
  activate(app) {
    /** @type {(sender: unknown, command: {id: string, result: Promise<unknown>}) => void} */
    const handleCommand = async (_sender, { id, result }) => {
      const panel = app.shell.currentWidget;
      if (!RUN_ALL_COMMANDS.includes(id) || !panel?.model?.cells) return;
      await result;
      // The result settles at the first error, even one that the run continues past. An empty
      // request completes after the cells that are still queued.
      await panel.sessionContext.session?.kernel?.requestExecute({ code: "", silent: true }).done;
      const index = [...(panel.model?.cells ?? [])].findIndex(hasBlockingError);
      if (index >= 0) await revealOutput(panel.content, index);
    };
    app.commands.commandExecuted.connect(handleCommand);
  },
};

// JupyterLab 4.7 lets saves overlap. A save that starts after another has written the file, but
// before that one has stored the file's new hash, opens a false "File Changed" dialog.

/** @typedef {{save: () => Promise<void>, model: {dirty: boolean}}} DocumentContext */

/** @type {WeakMap<DocumentContext, Promise<void>>} */
const latestSaves = new WeakMap();

/**
 * Make each `context.save()` wait for the pending one, and reject if that one is cancelled.
 * @param {DocumentContext} context
 */
function serializeSaves(context) {
  const save = context.save.bind(context);
  /** @type {Promise<void> | undefined} */
  let pendingSave;
  context.save = async () => {
    const currentSave = pendingSave ? pendingSave.then(save) : save();
    pendingSave = currentSave;
    latestSaves.set(context, currentSave);
    try {
      await currentSave;
    } finally {
      if (pendingSave === currentSave) pendingSave = undefined;
    }
  };
}

/**
 * JupyterLab ignores Ctrl+S while an earlier Ctrl+S is in progress, so save any edits that remain.
 * @param {DocumentContext} context
 * @param {Promise<unknown>} commandResult
 */
async function saveRemainingEdits(context, commandResult) {
  try {
    await commandResult;
    await latestSaves.get(context);
    if (latestSaves.has(context) && context.model.dirty) await context.save();
  } catch {
    // The user cancelled the save, or JupyterLab has reported its error.
  }
}

export default {
  id: "pcalab:save-queue",
  autoStart: true,
  /** @param {any} app The JupyterFrontEnd. */
  activate(app) {
    for (const factory of ["Notebook", "Editor"]) {
      app.docRegistry.addWidgetExtension(factory, {
        /** @type {(widget: unknown, context: DocumentContext) => void} */
        createNew: (_widget, context) => serializeSaves(context),
      });
    }
    /** @type {(sender: unknown, command: {id: string, result: Promise<unknown>}) => void} */
    const handleCommand = (_sender, { id, result }) => {
      const context = app.shell.currentWidget?.context;
      if (id === "docmanager:save" && context) saveRemainingEdits(context, result);
    };
    app.commands.commandExecuted.connect(handleCommand);
  },
};

// A prebuilt JupyterLab extension is a module federation container. These plugins import nothing
// from JupyterLab, so this script implements that interface directly and needs no build step.
// Jupyter lets browsers cache a directory named "static" for a year, so do not move it into one.

Object.assign(window, {
  _JUPYTERLAB: Object.assign(Reflect.get(window, "_JUPYTERLAB") ?? {}, {
    pcalab: {
      init() {},
      async get() {
        const modules = await Promise.all([import("./save-queue.js"), import("./reveal-error.js")]);
        return () => modules.map((module) => module.default);
      },
    },
  }),
});

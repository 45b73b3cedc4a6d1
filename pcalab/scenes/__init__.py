"""The widgets' scene model and specs, independent of ipywidgets and of the browser."""

"""One module for each widget. `pcalab.widgets.NAME(...)` displays `NAME.create_spec(...)`."""

"""Build the course's notebooks, copy them for a learner and serve them in JupyterLab."""

"""Grade submitted notebooks: collect them, execute them and report the results."""

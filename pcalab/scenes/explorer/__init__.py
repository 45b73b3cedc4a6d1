"""The widget spec and the scene of `explore`."""

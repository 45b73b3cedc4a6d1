"""Statistical computations, with no plotting."""

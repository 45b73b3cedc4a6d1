"""Build the course as a static site, whose widgets and questions need no Python."""

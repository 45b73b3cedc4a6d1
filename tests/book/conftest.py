from tests.book.built_site import build_site  # noqa: F401

"""One JupyterLab server and one Chromium process for all browser tests."""

import pytest

from tests.browser import session

SETUP_SOURCE = """
import time
import numpy as np, pandas as pd, pcalab as lab
athletes, turtles = lab.datasets.athletes(), lab.datasets.turtles()
metres = athletes[["weight", "disc"]]
throws = (metres - metres.mean()) / metres.std()
"""


@pytest.fixture(scope="session")
def browser():
    if not session.CHROMIUM_PATH:
        pytest.skip("needs chromium on the PATH, or its path in PCALAB_CHROMIUM")
    with session.launch_chromium() as chromium:
        yield chromium


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    with session.Server(tmp_path_factory.mktemp("course")) as jupyter_server:
        yield jupyter_server


@pytest.fixture
def notebook(browser, server):
    """A new tab, with no notebook open."""
    notebook_tab = session.Notebook(browser, server)
    yield notebook_tab
    notebook_tab.close()


@pytest.fixture(scope="module")
def shared_notebook(browser, server):
    """One tab and kernel for a module, after SETUP_SOURCE. Tests call its `replace_cells`.

    Do not use it in a module with `notebook`, whose teardown shuts down all kernels.
    """
    notebook_tab = session.Notebook(browser, server, has_touch=True)
    notebook_tab.run_new_notebook(SETUP_SOURCE)
    yield notebook_tab
    notebook_tab.close()

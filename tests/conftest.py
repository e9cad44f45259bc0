"""What every folder of tests shares."""

import gc
import os
import shutil

import pytest

from compiled import remembering
from pokergrade.grading.exams import NO_EXPERIMENTS
from pokergrade.runner.cpp.compiler import Toolchain
from samples import ROOT

# The compiled headers stay out of the developer's own cache.
os.environ["XDG_CACHE_HOME"] = str(ROOT / "build" / "cache")
# Hundreds of faulty samples are graded. The tests of causes take this away.
os.environ[NO_EXPERIMENTS] = "1"
pytest.register_assert_rewrite("grader")


def pytest_collection_finish():
    # Every test module is loaded by now, and the collector need not walk through them again.
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def compile_each_input_once(tmp_path_factory):
    """All workers share what is compiled. Nothing is kept from one session to the next."""
    own = tmp_path_factory.getbasetemp()
    store = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "compiled"
    store.mkdir(exist_ok=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Toolchain, "compile", remembering(Toolchain.compile, store))
        yield


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    names = ("chromium", "chromium-browser", "google-chrome")
    executable = next(filter(None, map(shutil.which, names)), None)
    if executable is None:
        pytest.skip(f"These tests need one of {', '.join(names)} on the PATH.")
    quiet = ["background-networking", "component-update", "sync", "quic"]
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(
            executable_path=executable, args=[f"--disable-{feature}" for feature in quiet]
        )
        yield launched
        launched.close()

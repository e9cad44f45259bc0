"""What every folder of tests shares."""

import os
import shutil

import pytest

from samples import ROOT

# The compiled headers stay out of the developer's own cache.
os.environ["XDG_CACHE_HOME"] = str(ROOT / "build" / "cache")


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

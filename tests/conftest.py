"""Keeps the tests' compiled headers out of the developer's own cache."""

import os

from samples import ROOT

os.environ["XDG_CACHE_HOME"] = str(ROOT / "build" / "cache")

"""These tests run on any system. On Linux they switch its own features off."""

import pytest


@pytest.fixture(autouse=True)
def without_linux(monkeypatch):
    monkeypatch.setenv("POKERGRADE_PORTABLE", "1")

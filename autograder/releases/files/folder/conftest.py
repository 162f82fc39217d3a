"""Connects pytest to the course's checker in _kit/. There is nothing to edit here."""

from pathlib import Path

import pytest
from _kit.startup import before_pytest

before_pytest(Path(__file__).parent)


# Unlike `pytest_plugins`, this also works when pytest is run in a folder above this one.
def pytest_addoption(pluginmanager: "pytest.PytestPluginManager") -> None:
    pluginmanager.import_plugin("_kit.plugin")

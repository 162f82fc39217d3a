"""Connects pytest to the course's checker in _kit/. There is nothing to edit here."""

pytest_plugins = ["_kit.plugin"]

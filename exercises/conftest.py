"""Lets pytest run here as it does in a release, which carries its own copy of the plugin."""

pytest_plugins = ["autograder.kit.plugin"]

"""The settings in nbgrader_config.py through which nbgrader's commands come to us."""

from typing import Any

PACKAGE = "autograder.integrations.nbgrader"
HOOKS = {
    ("Autograde", "exporter_class"): f"{PACKAGE}.exporter.GradingExporter",
    ("GenerateFeedback", "exporter_class"): f"{PACKAGE}.publishing.FeedbackExporter",
    ("ExportApp", "plugin_class"): f"{PACKAGE}.publishing.GradesExporter",
}


def missing_hooks(config: Any) -> list[str]:
    """The lines to add to the file."""
    return [
        f'get_config().{section}.{key} = (  # noqa: F821\n    "{ours}"\n)\n'
        for (section, key), ours in HOOKS.items()
        if key not in config[section]
    ]


def taken_hooks(config: Any) -> dict[str, str]:
    """By section, the settings that the course uses for something else."""
    return {
        section: f"c.{section}.{key} to {config[section][key]}"
        for (section, key), ours in HOOKS.items()
        if config[section].get(key, ours) != ours
    }

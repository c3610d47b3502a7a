"""Put the course's own files inside the wheel. An editable install reads them where they are."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

BUNDLED = (
    "course",
    "source",
    "release",
    "data",
    "conftest.py",
    "nbgrader_config.py",
    "course.toml",
    "pyproject.toml",
    "LICENSE",
)


class BundleCourse(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            build_data["force_include"] |= {name: f"helpers/_bundled/{name}" for name in BUNDLED}

"""Puts the app and its assets into a wheel. An editable install keeps using the checkout's own."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class AppFiles(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            for name in ("app.py", "pages", "assets", ".streamlit"):
                build_data["force_include"][name] = f"deepepi_app/{name}"

"""Hatchling hook: compiles the translations and packs the pages' files and the manual under config/."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class AssetsHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        runpy.run_path(str(root / "config" / "translations.py"))["compile_catalogues"](root / "locale")
        if version == "editable":
            return
        for folder in ("templates", "static", "locale", "docs"):
            build_data["force_include"][str(root / folder)] = f"config/{folder}"

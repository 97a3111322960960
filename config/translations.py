"""Compiles the message catalogues with polib, since users have no gettext."""

from pathlib import Path

import polib


def compile_catalogues(locale_dir: Path) -> None:
    for source in locale_dir.glob("*/LC_MESSAGES/*.po"):
        compiled = source.with_suffix(".mo")
        if not compiled.exists() or compiled.stat().st_mtime < source.stat().st_mtime:
            polib.pofile(str(source)).save_as_mofile(str(compiled))

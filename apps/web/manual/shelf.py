"""Which files of docs/ the product serves, and at what address."""

from pathlib import Path

from django.conf import settings
from django.urls import reverse

DOCS: Path = (settings.ASSETS_DIR / "docs").resolve()
AUDIENCES = ("organizer", "judge", "player")


def guide_file(audience: str, language: str) -> Path:
    translated = DOCS / "guides" / f"{audience}.{language}.md"
    return translated if translated.exists() else DOCS / "guides" / f"{audience}.md"


def reference_files() -> dict[str, Path]:
    return {file.stem: file for file in sorted(DOCS.glob("*.md"))}


def picture_files() -> dict[str, Path]:
    return {file.name: file for file in DOCS.glob("img/*.*")}


def address_of(file: Path) -> str | None:
    """Where the product serves this file, if it does. A guide's address is the same in every language."""
    audience = file.name.partition(".")[0]
    if file.parent == DOCS / "guides" and audience in AUDIENCES:
        return reverse("guide", args=[audience])
    if file in reference_files().values():
        return reverse("guide-reference", args=[file.stem])
    if file in picture_files().values():
        return reverse("guide-picture", args=[file.name])
    return None

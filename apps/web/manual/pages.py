"""Which files of docs/ the product serves, and at what address."""

from pathlib import Path

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext_lazy

DOCS: Path = (settings.ASSETS_DIR / "docs").resolve()
GUIDES = DOCS / "guides"
AUDIENCES = ("organizer", "judge", "player")
# The folders of the reference, one for each kind of reader, with their headings.
FOLDERS = {
    "using": gettext_lazy("Using Torikumi"),
    "server": gettext_lazy("Running a server"),
    "programming": gettext_lazy("Programming against Torikumi"),
    "development": gettext_lazy("Working on Torikumi"),
}
# The pages at the top of docs/ are listed with "using", apart from these.
_LISTED_WITH = {"performance": "server", "architecture": "development"}


def guide_file(audience: str, language: str) -> Path:
    translated = GUIDES / f"{audience}.{language}.md"
    return translated if translated.exists() else GUIDES / f"{audience}.md"


def reference_files() -> dict[str, Path]:
    """By topic, which is the file's stem, so a page keeps its address when it changes folder."""
    folders = (DOCS, *(DOCS / name for name in FOLDERS))
    return {file.stem: file for folder in folders for file in sorted(folder.glob("*.md"))}


def listed_with(file: Path) -> str:
    """The folder under whose heading the contents list this reference page."""
    return _LISTED_WITH.get(file.stem, "using") if file.parent == DOCS else file.parent.name


def picture_files() -> dict[str, Path]:
    return {file.name: file for file in DOCS.glob("img/*.*")}


def address_of(file: Path) -> str | None:
    """Where the product serves this file, if it does. A guide's address is the same in every language."""
    audience = file.name.partition(".")[0]
    if file.parent == GUIDES and audience in AUDIENCES:
        return reverse("guide", args=[audience])
    if file in reference_files().values():
        return reverse("guide-reference", args=[file.stem])
    if file in picture_files().values():
        return reverse("guide-picture", args=[file.name])
    return None

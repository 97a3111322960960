"""The apostrophe that keeps a spreadsheet from running a CSV cell as a formula."""

import re

# Japanese Excel runs the full-width signs too. Apostrophes before one count, so that unescape is exact.
_FORMULA = re.compile(r"'*\s*[=+\-@＝＋－＠−]")


def escape(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) else text


def unescape(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell

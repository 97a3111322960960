"""How large a list may be."""

from apps.rules.errors import RulesError, gettext_noop

MAX_BYTES = 10 * 1024 * 1024
MAX_ROWS = 20_000
MAX_COLUMNS = 256
MAX_TITLE_ROWS = 30
MAX_RECORDS = MAX_ROWS + MAX_TITLE_ROWS + 2  # where reading stops, before titles and headings are known


class TooLarge(RulesError):
    """Its advice speaks of players, so a reader of other files gives its own."""


def too_many_bytes() -> RulesError:
    return TooLarge(
        gettext_noop("The file is larger than %(limit)s MB. Save only the list of players."),
        limit=MAX_BYTES // 1024**2,
    )


def too_many_rows() -> RulesError:
    return RulesError(
        gettext_noop("The list has more than %(limit)s rows. Split it into several files."),
        limit=f"{MAX_ROWS:,}",
    )


def too_many_columns(line: int) -> RulesError:
    return TooLarge(
        gettext_noop("Line %(line)s has more than %(limit)s columns. Put each player on a row of their own."),
        line=line,
        limit=MAX_COLUMNS,
    )

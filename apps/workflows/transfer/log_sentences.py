from django.utils.translation import gettext_noop

SENTENCES: dict[str, str] = {
    "event.exported": gettext_noop("Exported the event file."),
    "event.arrived": gettext_noop(
        "Imported the event file. The entries before this one came with it. "
        "Players: %(players)s. Rounds: %(rounds)s."
    ),
}

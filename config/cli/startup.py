"""Loads Django for the commands that need the database."""

import os
from contextlib import suppress
from pathlib import Path

from config.cli.output import fail


def load_django(data_dir: Path | None) -> None:
    import django
    from django.conf import settings
    from django.core.exceptions import ImproperlyConfigured

    from config.translations import compile_catalogues

    if data_dir is not None:
        os.environ["TORIKUMI_DATA_DIR"] = str(data_dir.expanduser())
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    try:
        locale_dir = Path(settings.LOCALE_PATHS[0])
    except ImproperlyConfigured as error:
        fail(str(error))
    with suppress(OSError):  # an installed wheel may be read-only, and comes compiled
        compile_catalogues(locale_dir)
    django.setup()


def migrate() -> None:
    from django.core.management import call_command
    from django.db import DatabaseError

    try:
        call_command("migrate", interactive=False, verbosity=0)
    except DatabaseError as error:
        fail(f"The database cannot be opened: {' '.join(str(error).split())}")

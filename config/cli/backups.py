"""The commands that copy the whole installation, and put a copy back."""

import os
from pathlib import Path
from typing import Annotated

import typer

from config.cli import startup
from config.cli.output import fail, note, printable
from config.cli.server import DataDir


def backup(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="A new file, or a folder. Default: the data folder's backups."),
    ] = None,
    data_dir: DataDir = None,
) -> None:
    """Copy every event, account and the secret key into one file. Torikumi may be running."""
    startup.load_django(data_dir)
    startup.share_data()

    from django.conf import settings
    from django.db import DatabaseError

    from apps.installation.backups import archive, rows
    from config.cli import startup_checks

    target = archive.new_path("torikumi")
    try:
        if file is not None:
            target = file / target.name if file.is_dir() else file
        if target.exists():
            fail(f"{target} exists already. Choose another name.")
        if not rows.applied_migrations():
            fail(f"There is nothing to back up yet. Is {settings.DATA_DIR} the right data folder?")
        archive.write_backup(target)
    except (OSError, DatabaseError) as error:
        fail(f"No backup was written to {target}: {archive.cause_of(error)}")
    except archive.BackupError as error:
        fail(str(error))
    print(f"Backed up to {printable(str(target))}")
    if doubt := startup_checks.secret_key_warning():
        note(f"{doubt} This backup has every row, but no private link would open after a restore.")
        raise typer.Exit(1)


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A backup, from either database.")],
    data_dir: DataDir = None,
) -> None:
    """Replace all data with a backup's. A copy of the present data is kept. Stop Torikumi first."""
    startup.load_django(data_dir)

    from apps.installation.backups import archive, restoring

    try:
        with archive.read_backup(file) as found, startup.sole_use_of_data():
            kept = restoring.restore(found)
    except OSError as error:
        fail(f"{archive.folder()} cannot be used: {archive.cause_of(error)}")
    except archive.BackupError as error:
        fail(str(error))
    if kept:
        print(f"The former data is kept in {printable(str(kept))}")
    startup.migrate()
    print(f"Restored the backup of {found.made_at.astimezone():%Y-%m-%d %H:%M:%S %Z}")
    if os.environ.get("TORIKUMI_SECRET_KEY", "").strip() not in ("", found.secret_key):
        note(
            "TORIKUMI_SECRET_KEY is not the backup's key, so its private links will not open. "
            "Unset it, or set it to the text of `secret-key` in the data folder."
        )


def add_commands(app: typer.Typer) -> None:
    app.command()(backup)
    app.command()(restore)

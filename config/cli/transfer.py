"""The commands that bring an event in or take it out."""

from typing import Annotated

import typer

from config.cli import files, startup
from config.cli.output import fail, printable
from config.cli.server import DataDir


def import_event(
    file: files.File,
    slug: Annotated[str, typer.Option(help="The event's address: /e/SLUG/.")],
    data_dir: DataDir = None,
) -> None:
    """Load a results file as a public event, which the installation's owner can carry on."""
    results = files.load(file)
    startup.load_django(data_dir)
    startup.migrate()

    from apps.events.actors import SYSTEM
    from apps.events.refusals import Refusal
    from apps.workflows.importing import import_results
    from apps.workflows.organizations import home_organization

    try:
        import_results(SYSTEM, home_organization(), results, slug=slug, fallback_name=file.stem)
    except Refusal as refusal:
        fail(f"--slug: {refusal}" if "slug" in refusal.fields else f"{file}: {refusal}")
    print(
        f"Imported {len(results.players)} players and {len(results.rounds)} rounds as /e/{printable(slug)}/"
    )


def add_commands(app: typer.Typer) -> None:
    app.command("import")(import_event)

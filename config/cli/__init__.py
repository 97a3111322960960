"""The `torikumi` command. Django is loaded only by the commands that need a database."""

import io
import sys

import typer

from config.cli import backups, decks, entry_lists, exchange, results_files, server

app = typer.Typer(
    help="Torikumi runs card game tournaments.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(server.serve)
app.command()(server.worker)
app.command()(server.health)
exchange.add_commands(app)
backups.add_commands(app)
app.command("owner-link")(server.owner_link)
app.command()(results_files.standings)
app.command()(results_files.pair)
app.command()(results_files.verify)
app.command()(results_files.simulate)
app.command()(entry_lists.roster)
app.command()(decks.deck)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a console that has no Japanese
    app(prog_name="torikumi")

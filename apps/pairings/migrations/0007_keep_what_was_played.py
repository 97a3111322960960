from django.apps.registry import Apps
from django.db import migrations

from apps.pairings.migrations._played import convert


def keep_what_was_played(apps: Apps, schema_editor: object) -> None:
    forfeits, matches, seats, results, games = (
        apps.get_model("pairings", name).objects for name in ("Forfeit", "Match", "Seat", "Result", "Game")
    )
    judged = forfeits.exclude(match=None).values("match")
    played, scores = convert(
        forfeits.values("id", "entry", "is_match", "match", "step", "score", "replaced", "voided_at"),
        seats.filter(match__in=judged).values("match", "entry", "position"),
        results.filter(match__in=judged).values("id", "match", "outcome", "is_forfeit", "voided_at"),
        games.filter(result__match__in=judged).values("result", "number", "winner", "way", "first_side"),
    )
    for pk, entered in played.items():
        matches.filter(pk=pk).update(played=entered)
    for pk, score in scores.items():
        forfeits.filter(pk=pk).update(score=score)


def outdate_standings(apps: Apps, schema_editor: object) -> None:
    """Places across groups and in double elimination are worked out differently from here on."""
    apps.get_model("pairings", "StandingsCache").objects.update(revision=-1)


class Migration(migrations.Migration):
    dependencies = [("pairings", "0006_played_and_added_rounds")]

    # On its own, since Postgres cannot alter a table in the transaction that changed its rows.
    operations = [
        migrations.RunPython(step, migrations.RunPython.noop)
        for step in (keep_what_was_played, outdate_standings)
    ]

"""Judges at work, through the services."""

from apps.penalties import services
from apps.penalties.models import Penalty


def penalise(desk, who, level, infraction="other", by=None, reason="", seen=None, **charge):
    """`who` is a name or an id, or a list of them. Gives the first penalty."""
    entry_ids = [desk.entry(one).pk for one in (who if isinstance(who, list) else [who])]
    charged = services.Charge(infraction, level, **charge)
    receipt = desk.run(services.give_penalty, charged, entry_ids, seen=seen, by=by, reason=reason)
    return Penalty.objects.get(pk=receipt["penalties"][0])


def rescind(desk, penalty, **options):
    return desk.run(services.rescind_penalty, penalty.pk, reason="Wrong player", **options)["remainders"]


def side_of(desk, entry_id, number=None):
    return next(
        side for table in desk.tables(number) for side in table.sides if side.own.player.id == entry_id
    )

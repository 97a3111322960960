"""Writes who is in a stage. Callers are inside the gate."""

from collections.abc import Sequence

from django.db.models import Max
from django.utils import timezone

from apps.infra.bulk import insert_rows
from apps.pairings.models import Group, Member, Stage
from apps.pairings.selectors.stages import GroupSeeds, bye_seats, group_sizes, members_of


def groups_of(stage: Stage) -> list[Group]:
    """In order, made on first use."""
    existing = set(stage.groups.values_list("number", flat=True))
    Group.objects.bulk_create(
        Group(stage=stage, number=n) for n in range(1, stage.group_count + 1) if n not in existing
    )
    return list(stage.groups.order_by("number")[: stage.group_count])


def store_members(stage: Stage, group_seeds: GroupSeeds) -> None:
    now = timezone.now()
    members = [
        {"stage_id": stage.pk, "group_id": group.pk, "entry_id": entry_id, "seed": seed, "arrived_at": now}
        for group, seeds in zip(groups_of(stage), group_seeds, strict=True)
        for entry_id, seed in seeds.items()
    ]
    insert_rows(Member, members)


def void_members(stage: Stage) -> None:
    members_of(stage).update(voided_at=timezone.now())
    stage.recommended_rounds = stage.extended_to = None
    stage.save(update_fields=["recommended_rounds", "extended_to"])


def join_late(stage: Stage, entry_ids: Sequence[int]) -> None:
    """Each goes to a bye's seat or else the smallest group, behind everyone who is there."""
    sizes, free_seats, now = group_sizes(stage), bye_seats(stage), timezone.now()
    last_seed = members_of(stage).aggregate(last=Max("seed"))["last"] or 0
    members = []
    for seed, entry_id in enumerate(entry_ids, start=last_seed + 1):
        group_id = free_seats.pop(0) if free_seats else min(sizes, key=lambda group: (sizes[group], group))
        sizes[group_id] += 1
        members.append({"group_id": group_id, "entry_id": entry_id, "seed": seed})
    insert_rows(Member, [member | {"stage_id": stage.pk, "arrived_at": now} for member in members])

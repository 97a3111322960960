"""An event's stages, and who is in each."""

import math
from collections import Counter
from random import Random

from django.db.models import Exists, OuterRef, Q, QuerySet

from apps.events.models import Event, Regulation
from apps.pairings.models import Member, Round, Stage
from apps.players.models import Entry
from apps.rules.cut import Line
from apps.rules.formats.bracket_shapes import bracket_size
from apps.rules.plans import Plan, StagePlan, deal_into_groups
from apps.rules.play import Decider, Options
from apps.rules.rounds import recommended_rounds

GroupSeeds = list[dict[int, int]]  # for each group, the seed of each entry, best first


def first_stage(event: Event) -> Stage:
    return event.stages.get(number=1)


def top_cut_of(event: Event) -> Stage | None:
    return event.stages.filter(number=2).exclude(format="").first()


def stage_of(event: Event) -> Stage:
    """The stage that staff are working on: the top cut from when it is made."""
    made = Exists(Member.objects.filter(stage=OuterRef("pk"), voided_at=None))
    return event.stages.filter(Q(number=1) | made).latest("number")


def public_stages(event: Event) -> list[Stage]:
    """The first stage, and the top cut from when its first round is published."""
    published = Exists(Round.objects.published().filter(stage=OuterRef("pk")))
    return list(event.stages.filter(Q(number=1) | published).order_by("number"))


def members_of(stage: Stage) -> QuerySet[Member]:
    return stage.members.filter(voided_at=None)


def seeds_by_group(stage: Stage) -> GroupSeeds:
    """As stored once the stage has begun; until then, as it would be if it began now."""
    groups: dict[int, dict[int, int]] = {}
    rows = (
        members_of(stage).order_by("group__number", "seed").values_list("group__number", "entry_id", "seed")
    )
    for group, entry_id, seed in rows:
        groups.setdefault(group, {})[entry_id] = seed
    if groups or stage.is_top_cut:
        return [groups.get(number, {}) for number in range(1, stage.group_count + 1)]
    return _seeds_from_entries(stage)


def _seeds_from_entries(stage: Stage) -> GroupSeeds:
    entries = Entry.objects.active() if stage.rules.has_fixed_players else Entry.objects.live()
    rows = list(
        entries.filter(event=stage.event_id).order_by("number").values_list("id", "seed", "dropped_at")
    )
    if stage.is_placed_manually:
        return [_on_their_lines({entry_id: line for entry_id, line, _ in rows})]
    if stage.uses_seeding and stage.seeding == Stage.Seeding.LOT:
        Random(stage.lot_seed).shuffle(rows)
    elif stage.uses_seeding:
        rows.sort(key=lambda row: (row[1] is None, row[1]))
    if stage.group_count > 1:
        rows.sort(key=lambda row: row[2] is not None)  # so that those who play are spread evenly
    groups = deal_into_groups([row[0] for row in rows], stage.group_count)
    return [{entry_id: seed for seed, entry_id in enumerate(group, start=1)} for group in groups]


def _on_their_lines(wanted: dict[int, int | None]) -> dict[int, int]:
    """Whoever has no line in this bracket takes a free one, the upper line of each match first."""
    size = bracket_size(len(wanted))
    on_line = {line: entry_id for entry_id, line in wanted.items() if line and line <= size}
    placed = set(on_line.values())
    free = (line for line in [*range(1, size + 1, 2), *range(2, size + 1, 2)] if line not in on_line)
    on_line |= dict(zip(free, (entry_id for entry_id in wanted if entry_id not in placed), strict=False))
    return {on_line[line]: line for line in sorted(on_line)}


def rounds_to_recommend(stage: Stage, active_players: int) -> int:
    """For the largest group."""
    return recommended_rounds(math.ceil(active_players / stage.group_count))


def planned_rounds(stage: Stage, active_players: int) -> int | None:
    """The number of regular rounds after which the stage stops, if it has one."""
    if stage.open_ended or "planned_rounds" not in stage.rules.options:
        return None
    planned = stage.planned_rounds
    if not planned and stage.rules.recommends_rounds:
        planned = stage.recommended_rounds or rounds_to_recommend(stage, active_players)
    return max(planned, stage.extended_to or 0) if planned else None


def options_of(stage: Stage, regulation: Regulation, active_players: int, top_cut: Stage | None) -> Options:
    cut_size = top_cut.cut_size if top_cut and top_cut.format and not stage.is_top_cut else None
    return Options(
        planned_rounds=planned_rounds(stage, active_players),
        by_hand=stage.is_placed_manually,
        places_played=regulation.places_played,
        decider=Decider(regulation.decider),
        draw_is_loss=regulation.draw_is_loss,
        ends_at_one_unbeaten=stage.ends_at_one_unbeaten,
        is_top_cut=stage.is_top_cut,
        places_in_cut=(cut_size or 0) // stage.group_count or 1,
        tables=stage.table_count,
        streak_cap=stage.streak_cap,
    )


def plan_of(regulation: Regulation, first: Stage, top_cut: Stage | None, players: int) -> Plan:
    def planned(stage: Stage) -> StagePlan:
        return StagePlan(stage.rules, options_of(stage, regulation, players, top_cut), stage.minutes)

    if top_cut is None or not top_cut.format:
        return Plan(planned(first), first.group_count)
    line = Line(top_cut.cut_size, top_cut.cut_points)
    most_points = max(regulation.win_points, regulation.bye_points)
    return Plan(planned(first), first.group_count, planned(top_cut), line, most_points)


def group_sizes(stage: Stage) -> Counter[int]:
    """Active members, by the group's id."""
    sizes = Counter(
        dict.fromkeys(stage.groups.filter(number__lte=stage.group_count).values_list("id", flat=True), 0)
    )
    sizes.update(members_of(stage).filter(entry__dropped_at=None).values_list("group_id", flat=True))
    return sizes


def bye_seats(stage: Stage) -> list[int]:
    """The ids of the groups whose fixed schedule has a seat for one more."""
    if not stage.rules.gives_newcomer_the_bye_seat:
        return []
    sizes = Counter(members_of(stage).values_list("group_id", flat=True))
    return sorted(group for group, size in sizes.items() if size % 2)

"""Single-sided pairing against brute force and the dense optimum, and the sides of any other table."""

from collections import Counter
from dataclasses import replace
from itertools import product
from random import Random

import pytest
import rustworkx

from apps.rules.checker import FaultKind, check_draw, check_round
from apps.rules.engine import checked_pairings, checked_re_pair, checked_round
from apps.rules.errors import RulesError
from apps.rules.field import Contender, Field, Reason, Table
from apps.rules.formats import FORMATS
from apps.rules.match_formats import DOUBLE_SIDED, GameScore
from apps.rules.pairing import pair_round
from apps.rules.play import Bout, Draw, Options, digest_of
from apps.rules.profiles import NETRUNNER
from apps.rules.results import MatchResult, Outcome
from apps.rules.rounds import recommended_rounds
from apps.rules.sides import SideHistory, SideReason, sides_for
from apps.rules.simulator import Chances, simulate
from benchmarks.re_pair import opponents_in
from benchmarks.sides import dense_sided_pairs, sided_cost
from benchmarks.simulate_stage import new_play, simulate_stage
from tests.rules.oracles import bye_choices, every_pairing, pairs_of, without


def sided_field(seed, size, most_met):
    """Harder than real events: few point totals, lopsided surpluses, and meetings between close players."""
    rng = Random(seed)
    totals = rng.sample(range(16), rng.randint(1, 7))
    points = sorted(rng.choices(totals, [rng.random() ** 3 + 0.01 for _ in totals], k=size))
    surpluses = rng.choice([[0], [-1, 1], [-1, 0, 1], [-2, 0, 0, 0, 2], [-1, 1, 1, 2], [-3, -1, 0, 1, 2]])
    met, first, reach = [set() for _ in points], [set() for _ in points], rng.choice([3, most_met, size])
    for _ in range(size * most_met * rng.choice([1, 3]) // 2):
        i = rng.randrange(size)
        j = (i + rng.randint(-reach, reach)) % size
        if i != j and max(len(met[i]), len(met[j])) < most_met:
            met[i].add(f"P{j}")
            met[j].add(f"P{i}")
            first[i].add(f"P{j}")
    players = (
        Contender(
            f"P{i}", own, rng.choice([0, 0, 1]), frozenset(met[i]), rng.choice(surpluses), frozenset(first[i])
        )
        for i, own in enumerate(points)
    )
    return Field(tuple(players), has_sides=True)


def by_definition(field, tables):
    """The four aims, word for word."""
    after = Counter({player.id: player.surplus for player in field.players})
    after.update(a.id for a, _ in tables)
    after.subtract(b.id for _, b in tables)
    repeats, _, rematches, gaps = sided_cost(tables)
    return repeats, sum(surplus**2 for surplus in after.values()), rematches, gaps


def every_round(field, bye):
    for pairs in every_pairing(without(field, bye)):
        yield from product(*((pair, pair[::-1]) for pair in pairs))


def single_sided(players, rounds, seed, chances):
    return simulate(players, rounds, seed, chances=chances, profile=NETRUNNER, sides="single")


def test_small_fields_match_brute_force():
    for seed in range(150):
        field = sided_field(seed, 2 + seed % 6, 6)
        pairing, verdict = checked_round(field, seed)
        best = {
            bye: min(by_definition(field, r) for r in every_round(field, bye)) for bye in bye_choices(field)
        }
        found = by_definition(field, pairs_of(field, pairing))
        assert found == best[pairing.bye], seed
        assert verdict.gaps_proven
        assert found[:3] == min(best.values())[:3], seed


def test_roomy_fields_match_the_dense_optimum():
    for seed in range(150):
        size = 32 + seed % 40
        field = sided_field(seed, size, size // 4)
        pairing = pair_round(field, seed)
        found = sided_cost(pairs_of(field, pairing))
        assert found == sided_cost(dense_sided_pairs(without(field, pairing.bye))), seed
        unlike = {p.surplus: p.id for p in field.players if p.id in bye_choices(field)}
        for bye in unlike.values():
            assert found[:3] <= sided_cost(dense_sided_pairs(without(field, bye)))[:3], seed


@pytest.mark.parametrize("players", [16, 18, 32, 50, 64, 128, 256])
def test_sides_come_out_as_even_as_the_dense_optimum(players):
    event = single_sided(players, recommended_rounds(players), players, Chances(drop=0))
    history = SideHistory()
    for number, ((field, pairing, _), results) in enumerate(
        zip(event.as_paired, event.rounds, strict=True), 1
    ):
        assert sided_cost(pairs_of(field, pairing)) == sided_cost(dense_sided_pairs(field.players))
        history.add_results(results)
        assert set(map(abs, history.surplus.values())) == {number % 2}


def mending_cost(opponents, tables, bye):
    repeats, unevenness, rematches, gaps = sided_cost(tables)
    bye_moves = bye is not None and opponents.get(bye, "") is not None
    return (
        repeats,
        unevenness,
        rematches,
        bye_moves,
        gaps,
        sum(opponents.get(a.id) != b.id for a, b in tables),
    )


def dense_mending_cost(field, opponents):
    players, tier, may_rest = field.players, 10**5, bye_choices(field)
    graph = rustworkx.PyGraph()
    graph.add_nodes_from(range(len(players) + 1))
    costs = {
        (i, len(players)): mending_cost(opponents, [], p.id)
        for i, p in enumerate(players)
        if p.id in may_rest
    }
    for j, b in enumerate(players):
        for i, a in enumerate(players[:j]):
            costs[i, j] = min(mending_cost(opponents, [table], None) for table in ((a, b), (b, a)))
    for (i, j), cost in costs.items():
        graph.add_edge(i, j, tier**6 - sum(part * tier**place for place, part in enumerate(cost[::-1])))
    matching = rustworkx.max_weight_matching(graph, True, int)
    return tuple(map(sum, zip(*(costs[min(pair), max(pair)] for pair in matching), strict=True)))


def test_a_re_pair_is_a_best_round_that_keeps_the_most_tables():
    for seed in range(100):
        rng, size = Random(seed), 5 + seed % 8 if seed % 4 == 0 else 36 + seed % 24
        before = sided_field(seed, size, max(4, size // 4 - 1))
        opponents = opponents_in(pair_round(before, seed))
        players = rng.sample(before.players, size - rng.randrange(3))
        for i in range(rng.randrange(3)):
            players[i] = players[i]._replace(points=rng.choice(players).points, surplus=rng.randint(-1, 1))
        field = replace(before, players=tuple(players))
        mended = checked_re_pair(field, opponents, seed, ())
        assert mending_cost(opponents, pairs_of(field, mended), mended.bye) == dense_mending_cost(
            field, opponents
        ), seed


def test_a_re_pair_with_nothing_changed_keeps_every_side_that_the_lot_gave():
    field = Field(tuple(Contender(f"P{i}", 0) for i in range(41)), has_sides=True)
    posted = pair_round(field, 1)
    mended = checked_re_pair(field, opponents_in(posted), 2, (), {table.a for table in posted.tables})
    assert {(t.a, t.b, t.first_side) for t in mended.tables} == {(t.a, t.b, t.a) for t in posted.tables}
    assert mended.bye == posted.bye


def test_the_lot_decides_opponents_sides_and_the_bye_and_a_seed_replays():
    field = Field(tuple(Contender(f"P{i}", 0) for i in range(33)), has_sides=True)
    rounds = [pair_round(field, seed) for seed in range(300)]
    assert len({pairing.bye for pairing in rounds}) == 33
    assert len({t.b for pairing in rounds for t in pairing.tables if t.a == "P0"}) > 28
    assert 115 < sum(t.a == "P0" for pairing in rounds for t in pairing.tables) < 175
    assert pair_round(replace(field, players=field.players[::-1]), 7) == rounds[7]


def test_even_sides_come_before_new_opponents_and_the_table_says_so():
    everyone = frozenset("ABCD")
    first = [Contender(p, 0, 0, frozenset("CD"), 1, frozenset("CD")) for p in "AB"]
    second = [Contender(p, 0, 0, everyone - set("CD"), -1) for p in "CD"]
    pairing, _ = checked_round(Field((*first, *second), has_sides=True), 0)
    assert {table.first_side for table in pairing.tables} == set("CD")
    assert {table.reasons for table in pairing.tables} == {(Reason.SIDES_SWAPPED,)}


def test_the_checker_passes_exactly_the_best_rounds():
    kinds = set()
    for seed in range(40):
        field = sided_field(seed, 4 + 2 * (seed % 2), 4)
        rounds = list(every_round(field, None))
        best = min(by_definition(field, tables) for tables in rounds)
        for pairs in rounds:
            tables = [Table(n, a.id, b.id, first_side=a.id) for n, (a, b) in enumerate(pairs, 1)]
            verdict = check_round(field, tables, [])
            assert verdict.passed == (by_definition(field, pairs) == best), seed
            kinds |= {fault.kind for fault in verdict.faults}
    assert kinds == {FaultKind.SIDES, FaultKind.REMATCH, FaultKind.GAPS}


def test_the_checker_finds_faults_in_a_field_too_large_to_match_densely():
    event = single_sided(600, 4, 0, Chances(drop=0))
    field, pairing, _ = event.as_paired[3]
    top, *middle, bottom = pairing.tables
    spoiled = {
        FaultKind.GAPS: (top._replace(b=bottom.b), bottom._replace(b=top.b)),
        FaultKind.SIDES: (top._replace(b=bottom.a), bottom._replace(a=top.b, first_side=top.b)),
    }
    for kind, tables in spoiled.items():
        assert {fault.kind for fault in check_round(field, [*tables, *middle], []).faults} == {kind}
    assert check_round(field, pairing.tables, []).passed


@pytest.mark.parametrize("key", [key for key in FORMATS if key not in ("none", "free_play")])
def test_every_format_gives_sides_that_the_checker_holds_to_the_rule(key):
    format_, swapped = FORMATS[key], 0
    for seed, size in enumerate((4, 6, 9)):
        before = replace(new_play(size, Options(tables=2)), has_sides=True)
        for draw, play in simulate_stage(format_, before, seed, Chances(walkover=0.05), 6):
            choices = sides_for(before, [(table.a, table.b) for table in draw.tables], seed)
            for table, choice in zip(draw.tables, choices, strict=True):
                assert table.first_side in (table.a, table.b)
                if choice.reason is not SideReason.LOT:
                    assert table.first_side == choice.first_side
                    wrong = table._replace(first_side=({table.a, table.b} - {table.first_side}).pop())
                    spoiled = replace(draw, tables=tuple(wrong if t is table else t for t in draw.tables))
                    assert [fault.kind for fault in check_draw(key, before, spoiled).faults] == [
                        FaultKind.SIDES
                    ]
                    swapped += 1
            before = play
    assert swapped


def test_in_the_cut_the_higher_seed_chooses_first_and_then_the_rule_holds():
    cut = replace(new_play(list("ABCDEF"), Options(is_top_cut=True)), has_sides=True)

    def won(a, b):
        return Bout(a, b, MatchResult(a, b, Outcome.A), first_side=a)

    walkover = Bout("E", "F", MatchResult("E", None, Outcome.BYE, "F"), first_side="E")
    assert [(c.reason, c.chooser) for c in sides_for(cut, [("D", "A")], 0)] == [(SideReason.CHOICE, "A")]
    later = replace(cut, rounds=[[won("A", "D"), won("B", "C"), walkover]])
    rematch, unlike, level, fresh = sides_for(later, [("A", "D"), ("A", "E"), ("A", "B"), ("F", "E")], 0)
    assert (rematch, unlike) == (("D", SideReason.SWAPPED, None), ("E", SideReason.SURPLUS, None))
    assert (level.reason, level.chooser, fresh.chooser) == (SideReason.LOT, None, "E")
    assert {sides_for(later, [("A", "B")], seed)[0].first_side for seed in range(20)} == set("AB")


def test_a_higher_seed_who_had_a_bye_still_chooses_and_the_checker_allows_either_side():
    cut = replace(new_play(list("ABC"), Options(is_top_cut=True)), has_sides=True)
    semifinal = Bout("B", "C", MatchResult("B", "C", Outcome.A), slot="main:4:1:1", first_side="B")
    cut = replace(cut, rounds=[[semifinal, Bout("A", None, MatchResult("A", None, Outcome.BYE))]])
    assert sides_for(cut, [("B", "A")], 0) == [("A", SideReason.CHOICE, "A")]
    for first in "AB":
        final = Draw((Table(1, "A", "B", slot="main:2:0:1", first_side=first),))
        assert check_draw("single_bracket", cut, final).passed
        no_cut = replace(cut, options=Options())
        assert check_draw("single_bracket", no_cut, final).passed == (first == "A")


def test_sides_are_in_the_digest_and_leave_other_games_as_they_were():
    play = replace(
        new_play(list("AB"), Options()), rounds=[[Bout("A", "B", MatchResult("A", "B", Outcome.A))]]
    )
    assert digest_of(play) == "cbc628a360a3135d7edf7d52a74e8ed39f3e0c7883d02807238a3d9e1c8e71bb"
    assert checked_pairings(FORMATS["swiss"], play, 1).tables[0].first_side is None
    sided = [replace(play, has_sides=True, rounds=[[play.rounds[0][0]._replace(first_side=p)]]) for p in "AB"]
    assert len({digest_of(found) for found in (play, *sided)}) == 3


@pytest.mark.parametrize(
    ("score", "outcome", "points"),
    [
        ((2, 0, 0), Outcome.A, (6, 0)),
        ((1, 1, 0), Outcome.DRAW, (3, 3)),
        ((1, 0, 1), Outcome.A, (4, 1)),
        ((0, 1, 1), Outcome.B, (1, 4)),
        ((0, 0, 2), Outcome.DRAW, (2, 2)),
    ],
)
def test_a_double_sided_match_takes_its_points_from_its_games(score, outcome, points):
    score, scoring = GameScore(*score), NETRUNNER.scoring_for("double")
    result = MatchResult(
        "A", "B", DOUBLE_SIDED.settle(None, score), points=DOUBLE_SIDED.points_of(score, scoring)
    )
    assert (result.outcome, scoring.points_for(result)) == (outcome, points)


@pytest.mark.parametrize("score", [(1, 0, 0), (2, 1, 0), (3, -1, 0)])
def test_a_double_sided_match_has_exactly_two_games(score):
    with pytest.raises(RulesError, match="Give all 2 games"):
        DOUBLE_SIDED.outcome_of(GameScore(*score))

"""The leaders meet each other, ahead of the least gaps."""

from dataclasses import replace
from random import Random

import pytest

from apps.rules.checker import FaultKind, bounds, check_round
from apps.rules.engine import checked_re_pair, checked_round
from apps.rules.field import Contender, Field, Pairing
from apps.rules.pairing import ENGINE_VERSION, even_field, pair_round
from apps.rules.results_file import AsPaired
from apps.rules.verification import verify
from benchmarks.dense import cost_of, dense_pairs
from tests.rules.notation import event, meetings
from tests.rules.oracles import brute_force_mending_cost, random_field
from tests.rules.stages import Stage
from tests.rules.test_checker import faults, large_field, tables
from tests.rules.test_re_pair import checked_cost, posted

pytestmark = pytest.mark.rule("3.2.0")

# A and B have won both matches. AC BE DF and AB CF DE have the same gaps.
TWO_UNBEATEN = "E>C A>F B>D", "A>E B>F C>D"
APART = "AC", "BE", "DF"


def players(met="", **points):
    def opponents(name):
        return frozenset(pair.replace(name, "") for pair in met.split() if name in pair)

    return tuple(Contender(name, total, met=opponents(name)) for name, total in points.items())


# With A and B together the gaps are 50; apart, they are 2.
COSTLY = Field(players("CD", A=6, B=6, C=5, D=5, E=0, F=0))


@pytest.mark.parametrize("planned", [None, 3, 4])
def test_the_only_two_unbeaten_players_meet_on_every_seed(planned):
    field = event("ABCDEF", *TWO_UNBEATEN, planned=planned).next_field()
    for seed in range(40):
        assert "AB" in meetings(checked_round(field, seed)[0])


def test_they_meet_at_the_cost_of_wider_gaps_but_never_of_a_rematch():
    assert "AB" in meetings(checked_round(COSTLY, 1)[0])
    assert "AB" not in meetings(checked_round(Field(players("AB", A=6, B=6, C=0, D=0)), 1)[0])


def test_the_holder_of_the_bye_is_no_leader():
    others = (player._replace(byes=1) for player in COSTLY.players)
    pairing, _ = checked_round(Field((Contender("Z", 9), *others)), 1)
    assert (pairing.bye, "AB" in meetings(pairing)) == ("Z", True)


def test_double_elimination_by_points_has_the_aim_too():
    stage = Stage("double_elimination", "ABCDEFGH")
    rounds = "A>C B>E D=G F=H", "A>D B>F C>G E>H", "A>G B>H C=E D=F"
    stage = stage.with_rounds(*rounds)
    assert all({"A", "B"} in [{t.a, t.b} for t in stage.draw(seed).tables] for seed in range(10))


def test_single_sided_rounds_have_their_own_aims():
    assert "AB" not in meetings(checked_round(replace(COSTLY, has_sides=True), 1)[0])


def test_a_re_pair_brings_the_leaders_together():
    assert "AB" in meetings(checked_re_pair(COSTLY, posted("AC BD EF"), 1, []))


def test_where_the_leaders_are_at_a_fixed_table_the_next_best_are_not_leaders():
    field = Field((*COSTLY.players, *players(Y=9, Z=9)))
    assert meetings(checked_re_pair(field, posted("YZ AC BD EF"), 1, [("Y", "Z")])) == {"AC", "BD", "EF"}


def test_a_re_pair_keeps_wide_tables_where_another_bye_lets_the_leaders_meet():
    """With E or F resting, the leaders must part, at small gaps. With G resting, they can meet."""
    field = Field(players("CD CG DG", A=6, B=6, C=5, D=5, E=0, F=0, G=0))
    for opponents in (posted("AB CE DF"), posted("AB CF DE")):
        for seed in range(12):
            assert checked_cost(field, opponents, seed) == brute_force_mending_cost(field, opponents)


def test_the_checker_names_the_leaders_tables_where_the_gaps_are_no_wider():
    field = event("ABCDEF", *TWO_UNBEATEN).next_field()
    assert faults(check_round(field, tables(*APART), [])) == [(FaultKind.LEADERS, 1), (FaultKind.LEADERS, 2)]


def test_the_checker_holds_a_large_field_to_it_and_takes_no_narrower_gaps_for_better():
    field, crowd = large_field([player._replace(points=player.points + 30) for player in COSTLY.players])
    apart, together = tables("AC", "BD", "EF", *crowd), tables("AB", "CE", "DF", *crowd)
    assert faults(check_round(field, apart, [])) == [(FaultKind.LEADERS, 1), (FaultKind.LEADERS, 2)]
    assert check_round(field, together, []).passed
    assert all(check_round(field, seated, [], holds_leaders=False).passed for seated in (apart, together))


def test_the_count_for_a_large_field_is_that_of_the_dense_optimum():
    for seed in range(60):
        rng = Random(seed)
        few = random_field(seed, rng.randint(1, 7)).players
        crowd = [Contender(f"Q{i}", rng.choice([0, 15][seed % 2 :])) for i in range(40 + len(few) % 2)]
        everyone = [*few, *crowd]
        top = max(player.points for player in everyone)
        assert bounds.fewest_paired_down(everyone, top) == cost_of(dense_pairs(everyone))[1]


@pytest.mark.parametrize(
    ("engine", "passes"), [(ENGINE_VERSION, False), ("1", True), ("other", True), (None, True)]
)
def test_verify_holds_only_this_engine_to_it(engine, passes):
    field = event("ABCDEF", *TWO_UNBEATEN).next_field()
    played = event("ABCDEF", *TWO_UNBEATEN, "A>C B>E D>F")
    assert [*verify(played)][-1].verdict.passed
    as_paired = [None, None, AsPaired(field, Pairing(tuple(tables(*APART))), engine)]
    assert [*verify(replace(played, as_paired=as_paired))][-1].verdict.passed == passes


def test_a_round_of_unknown_origin_passes_by_either_set_of_aims_and_by_no_other():
    def passes(*pairs):
        return check_round(COSTLY, tables(*pairs), [], holds_leaders=False).passed

    assert (passes("AB", "CE", "DF"), passes("AC", "BD", "EF"), passes("AE", "BC", "DF")) == (
        True,
        True,
        False,
    )


def test_a_large_field_still_needs_only_a_small_matching(monkeypatch):
    sizes, solve = [], even_field.cheapest_matching
    monkeypatch.setattr(even_field, "cheapest_matching", lambda n, e: sizes.append(n) or solve(n, e))
    crowd = (Contender(f"P{i}", i % 5) for i in range(10_000))
    top = (player._replace(points=player.points + 10) for player in COSTLY.players)
    assert "AB" in meetings(pair_round(Field((*top, *crowd)), 1))
    assert 0 < max(sizes) < 50

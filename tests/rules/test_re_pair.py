from itertools import combinations
from random import Random

import pytest

from apps.rules.checker.swiss import check_round
from apps.rules.field import Contender, Field, Pairing, Reason
from apps.rules.pairing import fewest_moves, pair_round, re_pair_round
from apps.rules.simulator import Chances, simulate
from benchmarks.re_pair import after_a_drop, after_a_reversed_result, opponents_in
from tests.rules.notation import event, meetings
from tests.rules.oracles import (
    brute_force_mending_cost,
    bye_choices,
    dense_mending_cost,
    mending_cost,
    pairs_of,
    random_field,
    top_of,
)

pytestmark = pytest.mark.rule("5.3.1")


def posted(text):
    """In "AB C", A meets B and C has the bye."""
    return {name: seats.replace(name, "") or None for seats in text.split() for name in seats}


def field_of(**points):
    return Field(tuple(Contender(name, total) for name, total in points.items()))


def outdated_round(field, rng):
    """Posted for other points and other players: some have left since, and some have no seat."""
    noise, unseated = rng.choice([0, 0.05, 0.3, 1]), rng.choice([0, 0, 0.05, 0.2, 0.8])
    then = {p.id: rng.randrange(16) if rng.random() < noise else p.points for p in field.players}
    then |= {f"Gone{i}": rng.randrange(16) for i in range(rng.randrange(3))}
    names = [name for name in then if rng.random() >= unseated]
    rng.shuffle(names)
    names.sort(key=then.get, reverse=True)
    opponents = {names.pop(): None for _ in range(min(len(names), rng.choice([0, 0, 1, 3, 9])))}
    for a, b in zip(names[::2], names[1::2], strict=False):
        opponents[a], opponents[b] = b, a
    return opponents


def small_case(seed):
    rng = Random(seed)
    size = rng.randint(2, 10)
    if seed % 2:
        field = random_field(seed, size, rng.randrange(3) if size < 9 else 0)
    else:
        size, played = rng.randint(5, 8), rng.randint(1, 3)
        history = simulate(size, played, seed, planned_rounds=min(played + 3, size - 1))
        field = history.next_field()
    opponents = outdated_round(field, rng)
    present = {player.id for player in field.players}
    tables = [(a, b) for a, b in opponents.items() if a in present and b in present and a < b]
    share = rng.choice([0, 0.4])
    return field, opponents, [table for table in tables if rng.random() < share]


def medium_case(seed):
    """A few large groups that wildcards stand for, and small ones whose players have mostly met."""
    rng = Random(seed)
    totals = rng.sample(range(16), rng.randint(2, 8))
    sizes = {total: rng.choice([1, 2, 3, 4, 6, 9, 14, 21]) for total in totals}
    inside = {
        total: rng.choice([0.1, 0.5, 1] if size < 14 else [0, 0.2, 0.6]) for total, size in sizes.items()
    }
    points = [total for total, size in sizes.items() for _ in range(size)]
    across = rng.choice([0, 0.1, 0.5, 0.8])
    met = [set() for _ in points]
    for i, j in combinations(range(len(points)), 2):
        if rng.random() < (inside[points[i]] if points[i] == points[j] else across):
            met[i].add(f"P{j}")
            met[j].add(f"P{i}")
    byes = rng.choice([[0], [0, 1]])
    field = Field(
        tuple(
            Contender(f"P{i}", total, rng.choice(byes), frozenset(met[i])) for i, total in enumerate(points)
        )
    )
    return field, outdated_round(field, rng)


def lopsided_case(seed):
    """Leaders who have all met must play down, and the posted round pays no heed to points."""
    rng = Random(seed)
    leaders = frozenset(f"L{i}" for i in range(rng.randint(2, 7)))
    players = [Contender(name, 4, met=leaders - {name}) for name in sorted(leaders)]
    totals = rng.choice([[3], [2, 3], [1, 3, 3, 5]])
    players += [Contender(f"P{i}", rng.choice(totals), rng.randrange(2)) for i in range(rng.randint(8, 40))]
    names = rng.sample([player.id for player in players], len(players) // 2 * 2)
    return Field(tuple(players)), dict(zip(names, names[::-1], strict=True))


def checked_cost(field, opponents, seed, fixed=()):
    mended = re_pair_round(field, opponents, seed, fixed)
    byes = [mended.bye] if mended.bye else []
    staying = [name for table in fixed for name in table]
    seated = [name for table in mended.tables for name in (table.a, table.b)]
    assert sorted(seated + byes + staying) == sorted(player.id for player in field.players)
    assert mended.bye in bye_choices(Field(tuple(p for p in field.players if p.id not in staying)))
    if not fixed:
        assert not check_round(field, mended.tables, byes).faults
    return mending_cost(opponents, pairs_of(field, mended), mended.bye, top_of(field, mended.bye))


def test_it_moves_as_few_players_as_brute_force():
    for seed in range(400):
        field, opponents, fixed = small_case(seed)
        best = brute_force_mending_cost(field, opponents, fixed)
        assert checked_cost(field, opponents, seed, fixed) == best, seed


@pytest.mark.slow("random")
@pytest.mark.parametrize(("case", "seeds"), [(medium_case, 250), (lopsided_case, 60)])
def test_it_moves_as_few_players_as_a_dense_matching(case, seeds):
    for seed in range(seeds):
        field, opponents = case(seed)
        assert checked_cost(field, opponents, seed) == dense_mending_cost(field, opponents), seed


def test_a_newcomer_meets_the_holder_of_the_bye():
    """Scenario 15."""
    for seed in range(20):
        first = pair_round(event("ABCDEFGHI", planned=4).next_field(), seed)
        mended = re_pair_round(event("ABCDEFGHIJ", planned=4).next_field(), opponents_in(first), seed + 1)
        assert meetings(mended) == meetings(first) | {first.bye + "J"}
        assert mended.bye is None


def test_a_result_entered_backwards_often_changes_two_of_a_hundred_tables():
    """Scenario 16."""
    history = simulate(200, 3, seed=16, chances=Chances(draw=0, drop=0))
    opponents = opponents_in(pair_round(history.next_field(), 16))
    moved = []
    for seed in range(6):
        field = after_a_reversed_result(history, Random(seed))
        cost = checked_cost(field, opponents, seed)
        assert cost == dense_mending_cost(field, opponents)
        moved.append(cost[-1])
    assert moved.count(4) >= 4


@pytest.mark.slow("random")
def test_a_round_that_is_already_best_comes_back_unchanged():
    for seed in range(150):
        for field in small_case(seed)[0], medium_case(seed)[0]:
            opponents = opponents_in(pair_round(field, seed))
            assert opponents_in(re_pair_round(field, opponents, seed + 1)) == opponents, seed


def test_the_holder_keeps_the_bye_although_giving_it_up_would_move_fewer():
    mended = re_pair_round(field_of(A=0, B=0, C=0, D=3, E=3), posted("A BD CE"), 1)
    assert (mended.bye, meetings(mended)) == ("A", {"BC", "DE"})


def test_the_holder_keeps_the_bye_although_another_bye_would_narrow_the_gaps():
    field = Field(
        (
            Contender("A", 0),
            Contender("B", 0, met=frozenset("C")),
            Contender("C", 0, met=frozenset("B")),
            Contender("D", 3),
            Contender("E", 3),
        )
    )
    mended = re_pair_round(field, posted("A BC DE"), 1)
    assert mended.bye == "A"
    assert [table.reasons for table in mended.tables] == [(Reason.AVOIDS_REMATCH,)] * 2


def test_the_holder_loses_the_bye_to_someone_who_is_now_lower():
    mended = re_pair_round(field_of(A=3, B=0, C=3, D=3, E=3), posted("A BC DE"), 1)
    assert (mended.bye, meetings(mended)) == ("B", {"AC", "DE"})
    assert mended.bye_reasons == (Reason.BYE_LOWEST,)


def test_fixed_tables_are_left_out_whatever_they_cost():
    mended = re_pair_round(field_of(A=6, B=0, C=6, D=0), posted("AB CD"), 1, [("A", "B")])
    assert mended.tables == ((1, "C", "D", (Reason.ODD_GROUP,), "", None),)


def test_the_look_ahead_counts_fixed_tables():
    """With AF, the tables BD and CE would leave two triangles, which no further round can pair."""
    field = event("ABCDEF", "A=D B=E C=F", "A=E B=F C=D", planned=5).next_field()
    mended = re_pair_round(field, posted("AF BD CE"), 1, [("A", "F")])
    assert meetings(mended) == {"BC", "DE"}
    assert mended.notes == (Reason.LOOK_AHEAD,)


def test_a_forced_rematch_is_kept_and_flagged():
    mended = re_pair_round(event("ABCD", "A>B C>D", "A>C B>D", "A>D B>C").next_field(), posted("AB CD"), 1)
    assert meetings(mended) == {"AB", "CD"}
    assert all(Reason.FORCED_REMATCH in table.reasons for table in mended.tables)
    assert mended.notes == (Reason.FORCED_REMATCH,)


def test_one_free_player_has_the_bye_and_none_leaves_nothing_to_pair():
    assert re_pair_round(field_of(A=0, B=0, C=3), posted("AB CD"), 7, [("A", "B")]).bye == "C"
    assert re_pair_round(field_of(A=0, B=0), posted("AB"), 7, [("A", "B")]) == Pairing((), seed=7)
    assert re_pair_round(Field(()), {}, 7) == Pairing((), seed=7)


def test_the_seed_decides_between_equal_rounds_whatever_the_order_of_the_input():
    field, opponents = medium_case(3)
    backwards = Field(field.players[::-1]), dict(reversed(opponents.items()))
    assert re_pair_round(field, opponents, 5) == re_pair_round(*backwards, 5)
    four = field_of(A=3, B=3, C=0, D=0, E=0, F=0)
    assert len({frozenset(meetings(re_pair_round(four, {}, seed))) for seed in range(30)}) == 3


def test_a_large_field_needs_only_a_small_matching(monkeypatch):
    history = simulate(2048, 4, seed=1, chances=Chances(drop=0))
    field = after_a_drop(history, Random(1))
    names = Random(1).sample([player.id for player in field.players], 2046)
    at_random = dict(zip(names, names[::-1], strict=True))
    sizes, solve = [], fewest_moves.cheapest_matching
    monkeypatch.setattr(fewest_moves, "cheapest_matching", lambda n, e: sizes.append(n) or solve(n, e))
    for opponents in opponents_in(pair_round(history.next_field(), 1)), {}, at_random:
        checked_cost(field, opponents, 1)
    assert max(sizes) < 200

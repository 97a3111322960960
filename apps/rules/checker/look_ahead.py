"""Whether wider gaps in a small field are what the look-ahead asks for."""

from collections.abc import Iterator, Sequence

from apps.rules.checker.bounds import Seated, distance, rematch_count
from apps.rules.field import Contender, Field

_MOST_STATES = 4_000

_Meetings = frozenset[frozenset[str]]


class SearchTooLongError(Exception):
    pass


def best_round_looking_ahead(
    field: Field, tables: Sequence[Seated], bye: str | None, top: int | None
) -> list[Seated] | None:
    """The best round with this bye that leaves the rest playable; None if `tables` does not."""
    ids = [player.id for player in field.players]
    history = _meetings([(a, b) for a in field.players for b in field.players if b.id in a.met])
    byes = tuple(player.byes + (player.id == bye) for player in field.players)
    dead_ends: set[tuple[_Meetings, tuple[int, ...], int]] = set()

    def playable(met: _Meetings, byes: tuple[int, ...], rounds: int) -> bool:
        if rounds == 0:
            return True
        if (met, byes, rounds) in dead_ends or not _has_room(ids, met, rounds):
            return False
        if len(dead_ends) > _MOST_STATES:
            raise SearchTooLongError
        resting = [i for i, count in enumerate(byes) if count == min(byes)] if bye is not None else [-1]
        for rests in resting:
            after = tuple(count + (i == rests) for i, count in enumerate(byes))
            seated = [player for i, player in enumerate(field.players) if i != rests]
            if any(playable(met | _meetings(found), after, rounds - 1) for found in _rounds(seated, met)):
                return True
        dead_ends.add((met, byes, rounds))
        return False

    def leaves_playable(candidate: Sequence[Seated]) -> bool:
        return playable(history | _meetings(candidate), byes, field.rounds_after)

    if not leaves_playable(tables):
        return None
    narrower = [
        candidate
        for candidate in _rounds([player for table in tables for player in table], frozenset())
        if rematch_count(candidate) == rematch_count(tables)
        and distance(candidate, top) < distance(tables, top)
    ]
    narrower.sort(key=lambda candidate: distance(candidate, top))
    return next(filter(leaves_playable, narrower), list(tables))


def _has_room(ids: list[str], met: _Meetings, rounds: int) -> bool:
    unmet = [len(ids) - 1 - sum(player in meeting for meeting in met) for player in ids]
    return sum(unmet) // 2 >= rounds * (len(ids) // 2) and (len(ids) % 2 == 1 or min(unmet) >= rounds)


def _meetings(tables: Sequence[Seated]) -> _Meetings:
    return frozenset(frozenset((a.id, b.id)) for a, b in tables)


def _rounds(players: list[Contender], barred: _Meetings) -> Iterator[list[Seated]]:
    if not players:
        yield []
        return
    *others, last = players
    for opponent in others:
        if frozenset((last.id, opponent.id)) not in barred:
            for rest in _rounds([player for player in others if player is not opponent], barred):
                yield [*rest, (last, opponent)]

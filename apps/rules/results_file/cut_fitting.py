"""Finds the format of a cut from its games alone, and gives each game its place in it.

Programs differ in who meets whom within a round of a bracket, so only the rounds themselves must agree.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from apps.rules.formats import FORMATS
from apps.rules.formats.bracket_shapes import Node
from apps.rules.formats.bracket_walk import Walk, levels_of
from apps.rules.formats.brackets import DoubleBracket, SingleBracket
from apps.rules.formats.random_knockout import pools
from apps.rules.play import Bout, Options, Play, Section, Slot
from apps.rules.results import MatchResult, Outcome
from apps.rules.results_file.model import MAX_PLAYERS, FileCut
from apps.rules.rounds import MAX_ROUNDS

EVERY_PLACES_PLAYED = (2, 4, 8, 16, MAX_PLAYERS)

_SINGLE, _DOUBLE = SingleBracket(), DoubleBracket()
_REDRAWN = "single_redrawn"


class Game(NamedTuple):
    round: int
    place: str  # in the file
    bout: Bout

    @property
    def players(self) -> tuple[str, str]:
        return self.bout.a, self.bout.b or ""


class Fit(NamedTuple):
    cut: FileCut
    unplaced: list[Game]  # those with a result that the format has no place for
    lacking: int  # matches that the format has in these rounds, and the file has not


class CutHints(NamedTuple):
    """What the file says of its cut, apart from the games."""

    places: Mapping[str, int]  # only where they are final: they then decide the matches that it lacks
    out: set[str] | None  # who has a place so far, in a cut that is not over
    shape: tuple[str, Options] | None
    byes: list[list[str]] | None  # by round


def best_fit(starts: list[Play], games: list[Game], hints: CutHints) -> Fit:
    """`starts` are the seedings that the cut may have had, the likeliest first."""
    fits: list[tuple[tuple[int, ...], Fit]] = []
    for start_index, start in enumerate(starts):
        for usual, (key, options) in enumerate(_shapes(len(start.seeds), hints.shape)):
            play = replace(start, options=options)
            bracket = next((found for found in (_SINGLE, _DOUBLE) if found.key == key), None)
            fit = (
                _in_bracket(bracket, play, games, hints.places)
                if bracket
                else _as_listed(key, play, games, hints.byes)
            )
            is_hinted, is_over = (key, options) == hints.shape, fit.cut.is_over
            # With no bracket, a round can hold anything: that shows a format only once it is played out.
            if bracket or is_hinted or is_over:
                doubt = (
                    not is_over
                    if hints.out is None
                    else len(hints.out ^ FORMATS[key].knocked_out(fit.cut.play))
                )
                fits.append(
                    (
                        (
                            len(fit.unplaced),
                            not is_hinted,
                            fit.lacking,
                            not bracket,
                            start_index,
                            doubt,
                            usual,
                        ),
                        fit,
                    )
                )
    return min(fits, key=lambda item: item[0])[1]


def fit_to_places(start: Play, places: Mapping[str, int]) -> Fit:
    """A bracket of walkovers, in which the better half of those left goes on each time."""
    order = sorted(start.seeds, key=places.__getitem__)
    rounds, size = [], len(order)
    while size > 1:
        half = 1 << ((size - 1).bit_length() - 1)
        rounds.append(list(zip(reversed(order[:half]), order[half:size], strict=False)))
        size = half
    games = [Game(number, "", _walkover(a, b)) for number, pairs in enumerate(rounds) for a, b in pairs]
    play = replace(start, options=Options(is_top_cut=True))
    return _in_bracket(_SINGLE, play, games, places)._replace(lacking=len(games))


def _shapes(players: int, stated: tuple[str, Options] | None) -> Iterator[tuple[str, Options]]:
    """Where the games so far suit several, the first is taken: the community's cuts are double from four."""
    plain = Options(is_top_cut=True)
    if stated:
        yield stated
    for key in (_DOUBLE.key, _SINGLE.key) if players > 3 else (_SINGLE.key, _DOUBLE.key):
        yield key, plain
    for fewer, places in pairwise(EVERY_PLACES_PLAYED):
        if players > fewer + 1:
            yield _SINGLE.key, replace(plain, places_played=places)
    yield _REDRAWN, plain


def _in_bracket(
    bracket: SingleBracket | DoubleBracket, start: Play, games: list[Game], places: Mapping[str, int]
) -> Fit:
    """Wave by wave, until one has a game that is still to be played."""
    to_play: dict[str, deque[Game]] = defaultdict(deque)
    for game in games:
        for player in game.players:
            to_play[player].append(game)
    rounds: list[list[Bout]] = []
    lacking = 0

    def walk_with(*more: list[Bout]) -> Walk:
        return bracket.walk(replace(start, rounds=[*rounds, *more], left={}))  # a drop is settled below

    while (walk := walk_with()).ready:
        wave = min(node.wave for node in walk.ready)
        levels = [level for level in levels_of(walk.nodes) if level[0].wave == wave]
        bouts = [bout for level in levels for bout in _seat_games(walk, level, to_play, start.left)]
        has_begun, seated = bool(bouts), {bout.slot for bout in bouts}
        walk = walk_with(bouts)
        for node in (node for level in levels for node in level if node.key not in seated):
            if len(players := walk.players_in(node)) == 2:
                bout, is_lacking = _unlisted(players, start, places, to_play)
                bouts.append(bout._replace(slot=node.key))
                lacking += is_lacking and (has_begun or bool(places))
            elif players:
                bouts.append(_bye(players[0], node.key))
        is_whole = all(bout.result for bout in bouts)
        if is_whole or has_begun:
            rounds.append(_numbered(bouts))
        if not is_whole:
            break
    left_over = {game for waiting in to_play.values() for game in waiting if game.bout.result}
    unplaced = [game for game in games if game in left_over]
    return Fit(FileCut(bracket.key, replace(start, rounds=rounds)), unplaced, lacking)


def _seat_games(
    walk: Walk, level: list[Node], to_play: dict[str, deque[Game]], left: Collection[str]
) -> list[Bout]:
    """Each game that is next for two players of this level, as near as can be to where they stand."""
    # Whoever faces someone who has left goes through, so their next game is of a later level.
    level = [node for node in level if not any(p in left and not to_play[p] for p in walk.players_in(node))]
    node_of = {player: node for node in level for player in walk.players_in(node)}
    fallen = {walk.seats[feed.seat] for node in level for feed in node.feeds if feed.as_loser}
    free = {node: None for node in level if len(walk.players_in(node)) == 2}
    found = [
        game
        for player in node_of
        if to_play[player] and (game := to_play[player][0]).bout.a == player
        if game.players[1] in node_of and to_play[game.players[1]][0] is game
    ]
    # Two top seeds with byes may meet next, but not before the rest of this level has played.
    found.sort(key=lambda game: (game.round, node_of[game.players[0]] is not node_of[game.players[1]]))
    bouts = []
    for game in found[: len(free)]:
        near = (node_of[player] for player in sorted(game.players, key=fallen.__contains__))
        del free[node := next((node for node in near if node in free), next(iter(free)))]
        bouts.append(game.bout._replace(slot=node.key))
        for player in game.players:
            to_play[player].popleft()
    return bouts


def _unlisted(
    players: list[str], start: Play, places: Mapping[str, int], to_play: dict[str, deque[Game]]
) -> tuple[Bout, bool]:
    """A match that the file has no game for, and whether it should have had one."""
    a, b = players
    if gone := [player for player in players if player in start.left and not to_play[player]]:
        return _walkover(*((b, a) if min(gone, key=start.left.__getitem__) == a else (a, b))), False
    if bool(to_play[a]) != bool(to_play[b]):
        return _walkover(*((a, b) if to_play[a] else (b, a))), True
    if places:
        return _walkover(*sorted(players, key=places.__getitem__)), True
    return Bout(a, b), True


def _as_listed(key: str, start: Play, games: list[Game], byes: Sequence[Sequence[str]] | None) -> Fit:
    """For a format with no fixed bracket. Unless `byes` are given, whoever is in and has no game has one."""
    play, placed = start, 0
    for index, (_, listed) in enumerate(groupby(games, key=lambda game: game.round)):
        bouts = [game.bout for game in listed]
        seated = {player for bout in bouts for player in (bout.a, bout.b) if player}
        out = FORMATS[key].knocked_out(play)
        is_running = not all(bout.result for bout in play.bouts())
        if is_running or index >= MAX_ROUNDS or len(seated) < 2 * len(bouts) or seated & out:
            break
        placed += len(bouts)
        resting = set(start.present if byes is None else byes[index] if index < len(byes) else ())
        resting -= seated | out
        bouts += [_bye(player) for player in start.seeds if player in resting]
        play = replace(
            play, rounds=[*play.rounds, _numbered(_in_pools(play, bouts) if key == _REDRAWN else bouts)]
        )
    return Fit(FileCut(key, play), [game for game in games[placed:] if game.bout.result], 0)


def _in_pools(play: Play, bouts: list[Bout]) -> list[Bout]:
    """With the slots of a knockout that is paired at random each round."""
    first_of = {player: first for first, players, _ in pools(play) for player in players}
    sizes = Counter(first_of[bout.a] for bout in bouts for player in (bout.a, bout.b) if player)
    taken: Counter[int] = Counter()
    placed = []
    for bout in bouts:
        first = first_of[bout.a]
        slot = Slot(Section.MAIN if first == 1 else Section.PLACES, sizes[first], taken[first], first)
        placed.append(bout._replace(slot=str(slot)))
        taken[first] += 1
    return placed


def _walkover(winner: str, absent: str) -> Bout:
    return Bout(winner, absent, MatchResult(winner, None, Outcome.BYE, absent))


def _bye(player: str, slot: str = "") -> Bout:
    return Bout(player, None, MatchResult(player, None, Outcome.BYE), slot=slot)


def _numbered(bouts: list[Bout]) -> list[Bout]:
    """From 1, in the order of the file's numbers, which often run through the whole cut."""
    tables = sorted((bout for bout in bouts if bout.b), key=lambda bout: (bout.table is None, bout.table))
    return [bout._replace(table=number) for number, bout in enumerate(tables, start=1)] + [
        bout for bout in bouts if not bout.b
    ]

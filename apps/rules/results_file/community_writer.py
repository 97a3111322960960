"""Writes the community's results JSON, with its keys as Cobra writes them."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from apps.rules.match_formats import DOUBLE_SIDED
from apps.rules.play import Bout
from apps.rules.results import MatchResult, Outcome
from apps.rules.results_file.community_reader import OWN_KEY
from apps.rules.results_file.community_rounds import ROLES
from apps.rules.results_file.model import FileCut, FilePlayer, ResultsFile
from apps.rules.results_file.writer import results_to_json
from apps.rules.standings import Standing

_SCHEMA = {"rel": "schemaderivedfrom", "href": "http://steffens.org/nrtm/nrtm-schema.json"}


class CutPlayer(NamedTuple):
    id: str
    rank: int | None
    seed: int


class Cut(NamedTuple):
    players: Sequence[CutPlayer] = ()  # best first
    rounds: Sequence[Sequence[Bout]] = ()
    shape: Mapping[str, Any] | None = None  # which the games alone do not always tell

    @classmethod
    def of(cls, cut: FileCut, unranked: Collection[str]) -> "Cut":
        rows = sorted(cut.standings(), key=lambda row: row.player in unranked)
        players = [
            CutPlayer(row.player, None if row.player in unranked else place, cut.play.seeds[row.player])
            for place, row in enumerate(rows, start=1)
        ]
        options = cut.play.options
        shape = {
            "format": cut.format,
            "places_played": options.places_played,
            "draw_is_loss": options.draw_is_loss,
            "byes": [[bout.a for bout in bouts if bout.b is None] for bouts in cut.play.rounds],
            "left": sorted(cut.play.left, key=cut.play.left.__getitem__),
        }
        return cls(players, cut.play.rounds, shape)


def community_to_json(
    results: ResultsFile, cut: Cut | None = None, ranks: Mapping[str, int] | None = None
) -> dict[str, Any]:
    """`ranks` replaces those that the Swiss rounds' points and tiebreakers give.

    Ranks are written from 1 to n, since AlwaysBeRunning drops players who share one.
    """
    players = {player.id: player for player in results.players}
    unranked = {player.id for player in results.players if player.unranked}
    cut = cut or (Cut.of(results.cut, unranked) if results.cut else Cut())
    seeds = {player.id: player.seed for player in cut.players}

    def order(row: Standing) -> tuple[bool, int, float]:
        # Whoever left before the start is in no stage, and comes after everyone who is.
        rank = row.rank if ranks is None else ranks.get(row.player, len(ranks) + 1)
        return row.player in unranked, rank, seeds.get(row.player, math.inf)  # the cut's seeds stand

    rows = [
        _player(players[row.player], None if row.player in unranked else place, row)
        for place, row in enumerate(sorted(results.standings(), key=order), start=1)
    ]
    bare = replace(results, players=[], rounds=[], as_paired=[], record=None, parts=[])
    return {
        "name": results.name,
        "date": results.date,
        "cutToTop": len(cut.players),
        "preliminaryRounds": len(results.rounds),
        "players": rows,
        "eliminationPlayers": [
            {"id": _id(p.id), "name": players[p.id].name or p.id, "rank": p.rank, "seed": p.seed}
            for p in cut.players
        ],
        "rounds": [_swiss_round(results, matches) for matches in results.rounds]
        + [[_cut_match(bout) for bout in bouts if bout.b] for bouts in cut.rounds],
        "uploadedFrom": "Torikumi",
        "links": [_SCHEMA],
        OWN_KEY: {"regulation": results_to_json(bare)["regulation"]}
        | ({"cut": cut.shape} if cut.shape else {}),
    }


def with_identities(
    document: dict[str, Any], identities: Mapping[str, Sequence[str | None]]
) -> dict[str, Any]:
    """`identities` gives a player's two, the first side's first."""
    keys = [f"{role}Identity" for role in ROLES]
    rows = [
        row | dict(zip(keys, identities.get(str(row["id"]), ()), strict=False)) for row in document["players"]
    ]
    return document | {"players": rows}


def _player(player: FilePlayer, rank: int | None, row: Standing) -> dict[str, Any]:
    flags = {"dropped": player.dropped, "unranked": player.unranked}
    return {
        "id": _id(player.id),
        "name": player.name or player.id,
        "rank": rank,
        "corpIdentity": None,
        "runnerIdentity": None,
        "matchPoints": row.record.points,
        "strengthOfSchedule": row.floats[0],
        "extendedStrengthOfSchedule": row.floats[1],
    } | {key: True for key, holds in flags.items() if holds}


def _swiss_round(results: ResultsFile, matches: Sequence[MatchResult]) -> list[dict[str, Any]]:
    """Numbered in order. The format gives a bye a table too, so byes go last."""
    written = []
    for table, match in enumerate(sorted(matches, key=lambda m: m.b is None and m.absent is None), start=1):
        absent = {} if match.absent is None else {"absent": _id(match.absent)}
        written.append(_match(table, _swiss_seats(results, match), in_cut=False) | absent)
    return written


def _swiss_seats(results: ResultsFile, match: MatchResult) -> list[dict[str, Any]]:
    points = (*results.scoring.points_for(match), 0)[:2]
    seats: list[dict[str, Any]] = [
        {"id": _id(player), "corpScore": None, "runnerScore": None, "combinedScore": own}
        for player, own in zip((match.a, match.b), points, strict=True)
    ]
    if results.sides_bear_on_pairing:
        for seat, role, own in zip(seats, ROLES, points, strict=True):
            seat |= {"role": None} if match.b is None else {"role": role, f"{role}Score": own}
        return seats
    # Where only the outcome is known, a sweep still tells each game. A split does not.
    each = DOUBLE_SIDED.game_points(results.scoring)
    games = [each[game] for game in match.games or (match.outcome,) * 2 if game in each]
    if tuple(map(sum, zip(*games, strict=True))) == points:
        seats[0] |= {"corpScore": games[0][0], "runnerScore": games[1][0]}
        seats[1] |= {"corpScore": games[1][1], "runnerScore": games[0][1]}
    return seats


def _cut_match(bout: Bout) -> dict[str, Any]:
    seats = [
        {
            "id": _id(player),
            "role": bout.first_side and ROLES[player != bout.first_side],
            "winner": None if bout.result is None else player == bout.winner,
        }
        for player in (bout.a, bout.b)
    ]
    written = _match(bout.table, seats, in_cut=True)
    if result := bout.result:
        written |= {"absent": _id(result.absent)} if result.absent else {}
        written |= {"drawn": True} if result.outcome is Outcome.DRAW else {}
    return written


def _match(table: int | None, seats: list[dict[str, Any]], *, in_cut: bool) -> dict[str, Any]:
    flags = {"intentionalDraw": False, "twoForOne": False, "eliminationGame": in_cut}
    return {"table": table, "player1": seats[0], "player2": seats[1]} | flags


def _id(player: str | None) -> int | str | None:
    """Other programs expect numbers. An id that would not read back the same stays a string."""
    is_number = player and player.isascii() and player.isdigit() and len(player) < 16
    return int(player) if player and is_number and str(int(player)) == player else player

"""Writes the community's results JSON, with its keys as Cobra writes them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from apps.rules.play import Bout
from apps.rules.results import MatchResult, Outcome
from apps.rules.results_file.community_reader import OWN_KEY
from apps.rules.results_file.model import ResultsFile
from apps.rules.results_file.writer import results_to_json

_ROLES = ("corp", "runner")
_SCHEMA = {"rel": "schemaderivedfrom", "href": "http://steffens.org/nrtm/nrtm-schema.json"}


class CutPlayer(NamedTuple):
    id: str
    rank: int | None
    seed: int


class Cut(NamedTuple):
    players: Sequence[CutPlayer] = ()  # best first
    rounds: Sequence[Sequence[Bout]] = ()


def community_to_json(
    results: ResultsFile, cut: Cut | None = None, identities: Mapping[str, Sequence[str | None]] | None = None
) -> dict[str, Any]:
    """`results` is the Swiss stage. `identities` gives a player's two, the first side's first."""
    cut, players = cut or Cut(), {player.id: player for player in results.players}
    rows = []
    for rank, row in results.listed_standings():
        player, (sos, extended) = players[row.player], row.floats
        own = (identities or {}).get(player.id, (None, None))
        rows.append(
            {"id": _id(player.id), "name": player.name or player.id, "rank": rank}
            | {f"{role}Identity": identity for role, identity in zip(_ROLES, own, strict=True)}
            | {
                "matchPoints": row.record.points,
                "strengthOfSchedule": sos,
                "extendedStrengthOfSchedule": extended,
            }
            | {
                key: True
                for key, holds in (("dropped", player.dropped), ("unranked", player.unranked))
                if holds
            }
        )
    bare = replace(results, players=[], rounds=[], as_paired=[], record=None, parts=[])
    return {
        "name": results.name,
        "date": results.date and results.date.isoformat(),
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
        OWN_KEY: {"regulation": results_to_json(bare)["regulation"]},
    }


def _swiss_round(results: ResultsFile, matches: Sequence[MatchResult]) -> list[dict[str, Any]]:
    """A bye takes the next free table number, as the format gives every pairing one."""
    last = max((match.table or 0 for match in matches), default=0)
    written = []
    for match in sorted(matches, key=lambda match: (match.table is None, match.table or 0)):
        points = (*results.scoring.points_for(match), 0)
        seats = [
            _swiss_seat(results, match, player, role, own)
            for player, role, own in zip((match.a, match.b), _ROLES, points, strict=False)
        ]
        last += match.table is None
        absent = {} if match.absent is None else {"absent": _id(match.absent)}
        written.append(_match(match.table or last, seats, in_cut=False) | absent)
    return written


def _swiss_seat(
    results: ResultsFile, match: MatchResult, player: str | None, role: str, points: int
) -> dict[str, Any]:
    seat = {"id": _id(player), "corpScore": None, "runnerScore": None, "combinedScore": points}
    if results.sides_bear_on_pairing:
        return seat | ({"role": None} if match.b is None else {"role": role, f"{role}Score": points})
    # Which side won which game is not recorded, so only a match whose games ended alike has them.
    total = results.scoring.points_for(match)
    is_split = match.outcome is Outcome.DRAW and match.points is None
    if match.b is None or is_split or any(own % 2 for own in total):
        return seat
    return seat | {"corpScore": points // 2, "runnerScore": points // 2}


def _cut_match(bout: Bout) -> dict[str, Any]:
    seats = [
        {
            "id": _id(player),
            "role": bout.first_side and _ROLES[player != bout.first_side],
            "winner": None if bout.result is None else player == bout.winner,
        }
        for player in (bout.a, bout.b)
    ]
    return _match(bout.table, seats, in_cut=True)


def _match(table: int | None, seats: list[dict[str, Any]], *, in_cut: bool) -> dict[str, Any]:
    flags = {"intentionalDraw": False, "twoForOne": False, "eliminationGame": in_cut}
    return {"table": table, "player1": seats[0], "player2": seats[1]} | flags


def _id(player: str | None) -> int | str | None:
    """Other programs expect numbers. An id that would not read back the same stays a string."""
    is_number = player and player.isascii() and player.isdigit() and len(player) < 16
    return int(player) if player and is_number and str(int(player)) == player else player

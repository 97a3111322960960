"""Reads the Swiss rounds of the community's results JSON, as NRTM, Cobra and Aesop's Tables write it.

The file's own ranks and tiebreakers are not used: standings come from its matches.
"""

import datetime
import re
import unicodedata
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from apps.rules.errors import RulesError, gettext_noop
from apps.rules.profiles import PROFILES, GameProfile
from apps.rules.results import MatchResult, Outcome
from apps.rules.results_file.model import MAX_PLAYERS, FilePlayer, ResultsFile
from apps.rules.results_file.regulation import read_regulation
from apps.rules.results_file.values import (
    FileError,
    a_flag,
    a_list,
    a_string,
    a_whole_number,
    an_object,
    quoted,
    wrong,
)
from apps.rules.rounds import MAX_ROUNDS
from apps.rules.scoring import MAX_POINTS, Scoring

OWN_KEY = "torikumi"  # holds what the format has no place for; other programs ignore it

_TELLING_KEYS = ("preliminaryRounds", "cutToTop", "eliminationPlayers", "uploadedFrom")
_WHOLE_NUMBER = re.compile(r"\+?([0-9]{1,18})(?:\.0*)?")
_NOBODY = (None, "", "(BYE)")
_FIRST, _SECOND = "corp", "runner"  # the format's words for the sides
_MOST_REMARKS = 20


class _Seat(NamedTuple):
    player: str | None
    role: str | None
    score: int | None


class _Match(NamedTuple):
    place: str
    table: int | None
    seats: list[_Seat]  # without the empty seat of a bye
    is_agreed_draw: bool
    absent: str | None


def is_community_file(document: dict[str, Any]) -> bool:
    if "format" in document and ("game" in document or str(document["format"]).startswith("torikumi")):
        return False
    if any(key in document for key in _TELLING_KEYS):
        return True
    players, rounds = (
        found if isinstance(found := document.get(key), list) else [] for key in ("players", "rounds")
    )
    items = [*players[:1], *(matches[0] for matches in rounds if matches and isinstance(matches, list))]
    return any(isinstance(item, dict) and item.keys() & {"matchPoints", "player1"} for item in items)


def read_community_file(document: dict[str, Any]) -> ResultsFile:
    profile = next(profile for profile in PROFILES.values() if profile.has_community_file)
    own = {} if document.get(OWN_KEY) is None else an_object(document[OWN_KEY], OWN_KEY)
    listed = _read_players(document.get("players"))
    players = {player.id: player for player, _ in listed}
    rounds, has_cut = _swiss_rounds(document, players)
    sides = _way_played(profile, rounds)
    given = {} if own.get("regulation") is None else an_object(own["regulation"], f"{OWN_KEY}.regulation")
    regulation = read_regulation({"sides": sides} | given, profile)

    remarks: list[RulesError] = []
    played = [_results(matches, regulation.scoring, remarks) for matches in rounds]
    results = ResultsFile(
        name=_text(document.get("name"), "name") or "",
        profile=profile,
        scoring=regulation.scoring,
        players=list(players.values()),
        rounds=[found for found in played if found],
        planned_rounds=regulation.planned_rounds,
        sides=regulation.sides,
        date=_date(document.get("date")),
    )
    records = results.records()
    for index, (player, stated) in enumerate(listed):
        if stated not in (None, records[player.id].points):
            template = gettext_noop("The file states %(stated)s points, and its matches give %(found)s.")
            place = f"players[{index}].matchPoints"
            remarks.append(FileError(place, template, stated=stated, found=records[player.id].points))
    if len(remarks) > _MOST_REMARKS:
        more = len(remarks) - _MOST_REMARKS
        remarks[_MOST_REMARKS:] = [FileError("", gettext_noop("Further remarks: %(count)s."), count=more)]
    if has_cut:
        remarks.append(FileError("", gettext_noop("The top cut is left out: these are the Swiss rounds.")))
    if not own:  # the format does not say who dropped, so whoever missed the last round is taken to have
        last = next((matches for matches in reversed(rounds) if matches), [])
        seated = {seat.player for match in last for seat in match.seats} or players.keys()
        results = replace(
            results, players=[p if p.id in seated else p._replace(dropped=True) for p in results.players]
        )
    return replace(results, remarks=remarks)


def _read_players(value: object) -> list[tuple[FilePlayer, int | None]]:
    """Each with the points that the file states."""
    players: dict[str, tuple[FilePlayer, int | None]] = {}
    for index, listed in enumerate(a_list(value, "players", MAX_PLAYERS)):
        place = f"players[{index}]"
        item = an_object(listed, place)
        if (player_id := _id(item.get("id"), f"{place}.id")) is None:
            raise FileError(f"{place}.id", gettext_noop("An id cannot be empty."))
        if player_id in players:
            raise FileError(
                f"{place}.id", gettext_noop("Two players have the id %(id)s."), id=quoted(player_id)
            )
        stated = None
        with suppress(FileError):  # only ever compared
            stated = _number(item.get("matchPoints"), "")
        dropped, unranked = (_flag(item.get(key), f"{place}.{key}") for key in ("dropped", "unranked"))
        name = _text(item.get("name"), f"{place}.name")
        players[player_id] = FilePlayer(player_id, name, dropped, unranked), stated
    return list(players.values())


def _swiss_rounds(
    document: dict[str, Any], players: dict[str, FilePlayer]
) -> tuple[list[list[_Match]], bool]:
    """And whether a cut was left out. `preliminaryRounds` is no guide: real files miscount it."""
    rounds, has_cut = [], False
    for index, listed in enumerate(a_list(document.get("rounds"), "rounds", 2 * MAX_ROUNDS)):
        matches: list[_Match] = []
        seated: set[str | None] = set()
        for position, value in enumerate(
            a_list([] if listed is None else listed, f"rounds[{index}]", MAX_PLAYERS)
        ):
            where = f"rounds[{index}][{position}]{{}} (round {index + 1}, match {position + 1})"
            try:
                item = an_object(value, "")
                if _is_in_the_cut(item):
                    has_cut = True
                    continue
                match = _read_match(item, where.format(""), players)
                for player in (*(seat.player for seat in match.seats), *filter(None, [match.absent])):
                    if player in seated:
                        raise FileError(
                            "",
                            gettext_noop("%(player)s is seated twice in this round."),
                            player=quoted(player),
                        )
                    seated.add(player)
            except FileError as error:
                error.place = where.format(error.place)
                raise
            matches += [match] if match.seats else []
        rounds += [matches] if matches else []
    a_list(rounds, "rounds", MAX_ROUNDS)
    return rounds, has_cut


def _is_in_the_cut(item: dict[str, Any]) -> bool:
    if item.get("eliminationGame") is not None:
        return _flag(item["eliminationGame"], ".eliminationGame")
    return any(isinstance(seat := item.get(key), dict) and "winner" in seat for key in ("player1", "player2"))


def _read_match(item: dict[str, Any], place: str, players: dict[str, FilePlayer]) -> _Match:
    if f"{_FIRST}Player" in item or f"{_SECOND}Player" in item:  # Aesop's Tables has no seat objects
        seats = [
            _Seat(
                _player(item.get(f"{role}Player"), f".{role}Player", players),
                role,
                _number(item.get(f"{role}Score"), f".{role}Score"),
            )
            for role in (_FIRST, _SECOND)
        ]
    elif "player1" in item or "player2" in item:
        seats = [_read_seat(item.get(key), f".{key}", players) for key in ("player1", "player2")]
    else:
        raise FileError(".player1", gettext_noop("This is missing."))
    if seats[0].role == _SECOND or seats[1].role == _FIRST:
        seats.reverse()
    if seats[0].role and seats[0].role == seats[1].role and all(seat.player for seat in seats):
        raise FileError("", gettext_noop("Both players have the role %(role)s."), role=quoted(seats[0].role))
    table = None
    with suppress(FileError):  # it only orders the tables
        table = _number(item.get("table", item.get("tableNumber")), "")
    seats = [seat for seat in seats if seat.player is not None]
    absent = _player(item.get("absent"), ".absent", players) if len(seats) == 1 else None
    return _Match(place, table, seats, _flag(item.get("intentionalDraw"), ".intentionalDraw"), absent)


def _read_seat(value: object, place: str, players: dict[str, FilePlayer]) -> _Seat:
    item = {} if value is None else an_object(value, place)
    if (player := _player(item.get("id"), f"{place}.id", players)) is None:
        return _Seat(None, None, None)
    role = (_text(item.get("role"), f"{place}.role") or "").lower() or None
    if role not in (None, _FIRST, _SECOND):
        choices = f"{quoted(_FIRST)}, {quoted(_SECOND)}"
        raise wrong(
            item["role"],
            f"{place}.role",
            gettext_noop("%(found)s is not one of: %(choices)s."),
            choices=choices,
        )
    score = _number(item.get("combinedScore"), f"{place}.combinedScore")
    if score is None:  # older files have only the two games
        games = [_number(item.get(key), f"{place}.{key}") for key in (f"{_FIRST}Score", f"{_SECOND}Score")]
        score = None if games == [None, None] else min(sum(filter(None, games)), MAX_POINTS)
    return _Seat(player, role, score)


def _way_played(profile: GameProfile, rounds: list[list[_Match]]) -> str:
    tables = Counter(any(s.role for s in m.seats) for matches in rounds for m in matches if len(m.seats) == 2)
    return next(
        key for key, way in profile.sides.items() if way.bears_on_pairing == (tables[True] > tables[False])
    )


def _results(matches: list[_Match], scoring: Scoring, remarks: list[RulesError]) -> list[MatchResult]:
    """Empty where no table has a result. A bye is scored as the round is paired, so it is none."""
    tables = [match for match in matches if len(match.seats) == 2]
    if not any(map(_is_reported, tables or matches)):
        if matches:
            place = matches[0].place.partition("]")[0] + "]"
            remarks.append(FileError(place, gettext_noop("This round has no result, and is passed over.")))
        return []
    results: list[MatchResult] = []
    numbered = 0
    for match in sorted(matches, key=lambda match: (match.table is None, match.table or 0)):
        if len(match.seats) == 2 and not _is_reported(match):
            remarks.append(
                FileError(match.place, gettext_noop("This match has no result, and is passed over."))
            )
            continue
        has_table = len(match.seats) == 2 or match.absent is not None
        numbered += has_table
        results.append(_result(match, scoring)._replace(table=numbered if has_table else None))
    return results


def _is_reported(match: _Match) -> bool:
    return match.is_agreed_draw or any(seat.score is not None for seat in match.seats)


def _result(match: _Match, scoring: Scoring) -> MatchResult:
    a, b = match.seats[0].player or "", match.seats[1].player if len(match.seats) == 2 else None
    scores = [seat.score for seat in match.seats]
    if all(score is None for score in scores):
        return MatchResult(a, b, Outcome.BYE if b is None else Outcome.DRAW, match.absent)
    points = tuple(score or 0 for score in scores)
    if b is None:
        outcome = Outcome.BYE
    elif points[0] != points[1]:
        outcome = Outcome.A if points[0] > points[1] else Outcome.B
    else:
        outcome = Outcome.DOUBLE_LOSS if points[0] == scoring.loss != scoring.draw else Outcome.DRAW
    result = MatchResult(a, b, outcome, match.absent)
    return result if scoring.points_for(result) == points else result._replace(points=points)


def _player(value: object, place: str, players: dict[str, FilePlayer]) -> str | None:
    if (found := _id(value, place)) in players:
        return players[found].id
    if found in (None, "0", "-1"):  # older programs number the empty seat of a bye
        return None
    raise wrong(value, place, gettext_noop("%(found)s is not among the players."))


def _id(value: object, place: str) -> str | None:
    """7 and "7" are one player."""
    found = _text(value, place)
    return None if found in _NOBODY else found


def _text(value: object, place: str) -> str | None:
    """A name typed as digits may come as a number."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return str(int(value) if isinstance(value, float) and value.is_integer() else value)
    return None if value is None else a_string(value, place).strip() or None


def _number(value: object, place: str) -> int | None:
    if isinstance(value, str):
        if not (text := unicodedata.normalize("NFKC", value).strip()):
            return None
        value = int(found[1]) if (found := _WHOLE_NUMBER.fullmatch(text)) else value
    return None if value is None else a_whole_number(value, place, 0, MAX_POINTS)


def _flag(value: object, place: str) -> bool:
    words = {"true": True, "1": True, "false": False, "0": False, "": False}
    return a_flag(
        words.get(str(value).strip().lower(), value) if isinstance(value, str | int) else value, place
    )


def _date(value: object) -> datetime.date | None:
    with suppress(ValueError):
        if isinstance(value, str) and (found := re.match(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", value.strip())):
            day = datetime.date(*map(int, found.groups()))
            return day if 2000 <= day.year < 2100 else None
    return None

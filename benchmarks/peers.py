"""The two npm peers, installed into a temporary folder and timed there by Node."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

from apps.rules.field import Field
from apps.rules.results import Outcome
from apps.rules.results_file import ResultsFile

PACKAGES = ("tournament-pairings@2.0.1", "tournament-organizer@4.1.1")
_DRIVER = Path(__file__).with_name("peers.mjs")
_GAMES = {Outcome.A: (1, 0, 0), Outcome.B: (0, 1, 0), Outcome.DRAW: (0, 0, 1), Outcome.BYE: (1, 0, 0)}


class NoPeers(RuntimeError):
    pass


class Peers:
    def __init__(self, folder: Path) -> None:
        node, npm = shutil.which("node"), shutil.which("npm")
        if not (node and npm):
            raise NoPeers("Install Node.js 20 or newer, with npm.")
        folder.mkdir(exist_ok=True)
        options = ["--prefix", str(folder), "--ignore-scripts", "--no-audit", "--no-fund"]
        done = subprocess.run([npm, "install", *options, *PACKAGES], capture_output=True, text=True)
        if done.returncode:
            raise NoPeers(f"npm could not install the peers: {' '.join(done.stderr.split())[:200]}")
        self._command = [node, str(shutil.copy(_DRIVER, folder))]

    def pairing_seconds(self, fields: list[Field], number: int) -> list[float]:
        inputs = [
            [
                {"id": p.id, "score": p.points, "avoid": sorted(p.met), "receivedBye": p.byes > 0}
                for p in field.players
            ]
            for field in fields
        ]
        answers = self._run({"task": "pair", "round": number, "inputs": inputs})
        for field, answer in zip(fields, answers, strict=True):
            if sorted(answer["output"]) != sorted(player.id for player in field.players):
                raise RuntimeError("tournament-pairings did not seat the field that it was given.")
        return [answer["seconds"] for answer in answers]

    def standings_seconds(self, events: list[ResultsFile]) -> list[float]:
        answers = self._run({"task": "rank", "inputs": [_for_ranking(event) for event in events]})
        for event, answer in zip(events, answers, strict=True):
            if answer["output"] != {player: record.points for player, record in event.records().items()}:
                raise RuntimeError("tournament-organizer counted other points than Torikumi.")
        return [answer["seconds"] for answer in answers]

    def _run(self, request: dict[str, Any]) -> list[dict[str, Any]]:
        return list(json.loads(subprocess.check_output(self._command, input=json.dumps(request), text=True)))


def _for_ranking(event: ResultsFile) -> dict[str, Any]:
    scoring = event.scoring
    return {
        "points": {"win": scoring.win, "loss": scoring.loss, "draw": scoring.draw, "bye": scoring.bye},
        "players": [{"id": player.id, "active": not player.dropped} for player in event.players],
        "rounds": [[[m.a, m.b, *_GAMES[m.outcome]] for m in matches] for matches in event.rounds],
    }

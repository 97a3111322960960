"""An event's results file, as a visitor gets and checks it."""

import json

from django.test import Client

from apps.pairings import rounds
from apps.pairings.selectors.next_step import Step
from apps.rules.audit import audit
from apps.rules.results import Outcome
from apps.rules.results_file import parse_results


def download(desk):
    return Client().get(desk.page("results.json")).json()


def parsed(document):
    return parse_results(json.dumps(document).encode())


def reports_of(document):
    return [report for part in audit(parsed(document)) for report in part.rounds]


def faults_of(document):
    return [(r.round.number, fault.message) for r in reports_of(document) for fault in r.faults]


def close(desk):
    desk.enter_all()
    desk.run(rounds.close_round, desk.progress.round.number)


def play_out(desk, most=12):
    while desk.progress.step is Step.PAIR and (most := most - 1) >= 0:
        desk.pair()
        close(desk)


def correct(desk, number, index=0, **options):
    table = [table for table in desk.tables(number) if table.b][index]
    desk.enter(table, Outcome.B if table.outcome == Outcome.A else Outcome.A, **{"reason": "Slip"} | options)
    return table

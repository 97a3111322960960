"""The model and the product side by side: each action goes to both, and then they must agree."""

from copy import deepcopy

from apps.events.selectors import log_of
from apps.infra.errors import Refusal
from apps.prizes.services import add_prize
from tests.model.plain.event import Event
from tests.model.plain.prizes import Prize
from tests.model.plain.records import Needless, Refused
from tests.model.product import Sight, everything_stored, names_at
from tests.support.desk import Desk

PRIZES = [
    Prize("Sticker", includes_drops=True),
    Prize("Pack", includes_drops=False),
    Prize("Trophy", includes_drops=True, places=(1, 1)),
    Prize("Mat", includes_drops=False, places=(1, 2), passes_down=True),
    Prize("Sleeves", includes_drops=False, places=(2, 3)),
]


def open_desk(plan, names):
    match_format = "best_of_three" if plan.wins_needed == 2 else "one_game"
    settings = {"planned_rounds": plan.rounds} if plan.rounds else {"format": "single_bracket"}
    if plan.cut:
        settings |= {"cut_format": "single_bracket", "cut_size": plan.cut, "cut_match_format": match_format}
    desk = Desk.open(list(names), match_format=match_format, penalties_by_head_judge=True, **settings)
    for prize in PRIZES:
        terms = {"name": prize.name, "includes_drops": prize.includes_drops, "quantity": 20}
        if prize.places:
            first, last = prize.places
            terms |= {"first_place": first, "last_place": last, "passes_down": prize.passes_down}
        desk.run(add_prize, "place" if prize.places else "taking_part", terms)
    return desk


class Twins:
    def __init__(self, plan, names):
        self.model, self.desk = Event(plan, names), open_desk(plan, names)
        self.story = [f"{plan} for {' '.join(names)}"]
        self.look()

    def look(self):
        self.sight = Sight(self.desk.event)
        for seen in self.sight.tables:
            table = self.model.table_of(seen.a.player.name, seen.round_number)
            if table and seen.advances is not None:
                assert table.lot in (None, names_at(seen)[seen.advances]), "a lot was drawn twice"
                table.lot = names_at(seen)[seen.advances]

    def log(self):
        return list(log_of(self.desk.event).order_by("id").values_list("pk", "kind"))

    def run(self, command, *args, **kwargs):
        """Always with a reason, so that only what never bends is refused."""
        return self.desk.run(command, *args, reason="Because", **kwargs)

    def do(self, in_product, action, *args, then=None, **kwargs):
        """Whether it took effect. `then` tells the model what the product paired or drew."""
        self.story.append(f"{action} {args or ''} {kwargs or ''}")
        try:
            getattr(deepcopy(self.model), action)(*args, **kwargs)
        except Refused as refused:
            self.story[-1] += f" -> refused: {refused}"
            self.refuses(in_product, or_does_nothing=isinstance(refused, Needless))
            return False
        in_product()
        self.look()
        getattr(self.model, action)(*args, **kwargs)
        if then:
            then()
        self.agree()
        return True

    def refuses(self, in_product, *, or_does_nothing=False):
        before = everything_stored()
        try:
            in_product()
        except Refusal:
            pass
        else:
            assert or_does_nothing, "the product did not refuse"
        after = everything_stored()
        assert after == before, f"a refusal changed {[name for name in after if after[name] != before[name]]}"

    def agree(self):
        model, facts = self.model, self.sight.facts
        figures, ranks = model.figures(), model.ranks()
        results = {(table.round, *sorted(table.players)): model.result(table) for table in model.tables}
        same("round", facts, (model.number, bool(model.running)))
        same("is over", facts, model.is_over)
        same("left", facts, sorted(set(model.players) - set(model.active)))
        same("results", facts, results)
        same("unserved", facts, sorted(loss.player for loss in model.unserved))
        same("unseated", facts, sorted(model.unseated))
        same("points", facts, {name: own[0] for name, own in figures.items()})
        same("ranks", {"ranks": {name: facts["ranks"][name] for name in ranks}}, ranks)
        if model.plan.rounds:
            same(
                "tiebreakers", facts, {name: (float(own[1]), float(own[2])) for name, own in figures.items()}
            )
        if not model.is_knockout:
            same("planned", facts, model.planned)
        for prize in PRIZES:
            if not prize.places or (model.rounds and len(ranks) == len(model.players)):
                same(prize.name, facts["due"], model.due(prize))


def same(subject, facts, expected, by="the model"):
    shown = facts[subject]
    if shown != expected and isinstance(expected, dict):
        keys = [key for key in shown | expected if shown.get(key, ()) != expected.get(key, ())]
        shown, expected = ({key: side[key] for key in keys if key in side} for side in (shown, expected))
    assert shown == expected, f"{subject}: the product has {shown}, but by {by} {expected}"

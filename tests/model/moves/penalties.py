"""Penalties, given at once, proposed or sent late."""

from contextlib import suppress

from django.utils import timezone

from apps.events.models import Role
from apps.infra.errors import Stale
from apps.penalties import services
from apps.penalties.models import Penalty
from apps.penalties.stale_screens import Seen
from apps.penalties.unserved_losses import serve_loss, waive_loss
from tests.model.moves.base import Moves
from tests.model.plain.records import NEXT, THIS
from tests.model.product import names_at


class PenaltyMoves(Moves):
    def stored_penalty(self, index):
        return Penalty.objects.filter(event__slug=self.desk.slug).order_by("id")[index]

    def write_penalty(self, levels=(1, 2, 3, 3, 3, 3, 4, 4, 4, 5, 6, 7), timing=None):
        """What a judge fills in, and sees while doing so."""
        model = self.model
        tables = [model.table_of(penalty.player, model.number) for penalty in model.in_force()[-2:]]
        near = [name for table in tables if table for name in table.players]  # a second penalty at a table
        names = [self.pick([n for n in model.active + near * 2 if n in model.active], model.players)]
        table = model.running and model.match_of(names[0], model.number)
        if table and self.dice.random() < (0.2 if self.tally["joint"] else 0.6):
            names = list(table.players)
        level = self.rarest("level", levels)
        timing = timing or self.rarest("timing", ["usual"] * 3 + [THIS, NEXT]).replace("usual", "")
        moments = {name: model.moment(name) for name in names}
        open_match = self.seen(table).id if moments[names[0]].is_in_play else 0
        seen = Seen(open_match, round=model.number if model.running else None, at=timezone.now())
        return moments, level, timing, seen, self.tables_of(names, model.number)

    def tables_of(self, names, number):
        tables = [t for t in self.sight.tables if t.round_number == number and set(names_at(t)) & set(names)]
        return [(table.id, table.kind) for table in tables]

    def send_penalty(self, written, how="at once"):
        moments, level, timing, seen, tables = written
        ids = [self.sight.id_of(name) for name in moments]
        if how == "proposed":
            self.judge = self.judge or self.desk.staff(Role.JUDGE)
        by, charge = self.judge if how == "proposed" else None, services.Charge("other", level, timing=timing)

        def give():
            with suppress(Stale):
                return self.run(services.give_penalty, charge, ids, seen=seen, by=by)
            assert how == "offline", "an entry that is not late was taken for stale"
            self.run(services.give_penalty, charge, ids, seen=seen._replace(anyway=True), by=by)

        if how == "offline" and tables != self.tables_of(moments, next(iter(moments.values())).round):
            if seen.open_match and level > 2 and seen.open_match not in [t.id for t in self.sight.tables]:
                self.story.append(f"{written} arrives, and its match was taken back")
                self.refuses(lambda: self.run(services.give_penalty, charge, ids, seen=seen))
            return False  # the judge discards it
        meant = moments, 5 if level == 7 else level, level == 7, timing
        took_effect = self.do(give, "give", *meant, is_proposed=how == "proposed")
        kinds = (
            [f"level {level}", f"timing {timing or 'usual'}", *["joint"] * (len(ids) - 1)]
            if how != "proposed"
            else []
        )
        return self.count(took_effect, f"penalty {how}", *kinds)

    def penalty(self):
        self.send_penalty(self.write_penalty())

    def waiting_loss(self):
        self.send_penalty(self.write_penalty((3, 4), timing=NEXT))

    def propose(self):
        self.send_penalty(self.write_penalty((2, 3, 3, 4, 4, 5, 6)), "proposed")

    def go_offline(self):
        self.unsent.append(self.write_penalty((2, 3, 3, 3, 4, 4, 5)))
        self.story.append(f"a judge's device holds {self.unsent[-1][:3]}")

    def arrive(self):
        self.unsent = [written for written in self.unsent if (written[3].round or 0) <= self.model.number]
        if self.unsent:
            self.send_penalty(self.unsent.pop(0), "offline")

    def some_penalty(self, likely):
        indexes = range(len(self.model.penalties))
        fitting = [at for at in indexes if any(self.model.penalties[at] is one for one in likely)]
        return self.pick(fitting, indexes) if fitting else None

    def act_on_penalty(self, index, command, action, *args, **known):
        if index is not None:
            press = lambda: self.run(command, self.stored_penalty(index).pk, *args)  # noqa: E731
            self.count(self.do(press, action, index, *args, **known), action)

    def confirm(self):
        index = self.some_penalty([p for p in self.model.penalties if p.status == "proposed"])
        if index is not None:
            matches = [table.id for table in self.sight.tables if table.kind == "played"]
            is_gone = self.stored_penalty(index).match_id not in [None, *matches]
            level = self.dice.choice([None, None, 2, 3, 4, 5])
            self.act_on_penalty(index, services.confirm_penalty, "confirm", level, is_match_gone=is_gone)

    def decline(self):
        index = self.some_penalty([p for p in self.model.penalties if p.status == "proposed"])
        self.act_on_penalty(index, services.decline_penalty, "decline")

    def rescind(self):
        index = self.some_penalty([p for p in self.model.in_force() if p.level > 2])
        self.act_on_penalty(index, services.rescind_penalty, "rescind")

    def serve(self):
        self.act_on_penalty(self.some_penalty(self.model.unserved), serve_loss, "serve")

    def waive(self):
        self.act_on_penalty(self.some_penalty(self.model.unserved), waive_loss, "waive")

"""What the staff may do next. A move gives the kinds of step that took effect, or nothing."""

from contextlib import suppress
from copy import deepcopy

from django.utils import timezone

from apps.events.models import Role
from apps.events.refusals import Stale
from apps.pairings import ending, results, roster, rounds, slips, top_cut
from apps.pairings.corrections import correct_result, preview_correction
from apps.pairings.repairs import Remedy, propose, repair_round
from apps.pairings.selectors.cut import cut_view
from apps.pairings.selectors.progress import Step
from apps.pairings.selectors.rounds import latest_round
from apps.penalties import giving
from apps.penalties.models import Penalty
from apps.penalties.seen import Seen
from apps.penalties.unserved import serve_loss, waive_loss
from apps.prizes.services import settle_shared_rank
from apps.rules.match_formats import GameScore
from apps.rules.results import Outcome
from apps.workflows.undo import undo
from tests.model.plain.event import NEXT, THIS, Refused
from tests.model.plain.matches import DRAW, NOBODY
from tests.model.product import names_at, offered_undos, result_at
from tests.model.twins import Twins, same
from tests.transfer.moving import moved

SCORES = [(2, 0), (2, 1), (0, 2), (1, 2), (2, 0), (2, 1), (0, 2), (1, 2), (1, 0), (0, 1), (1, 1)]


class Staff(Twins):
    def __init__(self, plan, names, tally):
        super().__init__(plan, names)
        self.tally, self.dice, self.judge = tally, None, None
        self.unsent = []  # entries on a judge's device
        self.undos = {}  # by a line's place in the log: what undoing it does to the model

    def count(self, took_effect, *kinds):
        self.tally.update(kinds if took_effect else ["refused"])
        return took_effect

    def pick(self, likely, others=()):
        """Mostly something that fits, and at times anything."""
        pool = list(others) if others and (not likely or self.dice.random() < 0.15) else list(likely)
        return self.dice.choice(pool) if pool else None

    def rarest(self, kind, values):
        """Whichever has not been seen yet, or else any."""
        return self.dice.choice([v for v in values if not self.tally[f"{kind} {v}"]] or values)

    def can_undo(self, kind, undoing):
        self.undos[max(at for at, line in enumerate(self.log()) if line[1].startswith(kind))] = undoing

    # Results

    def some_result(self, table):
        """As the product and as the model take it."""
        names = names_at(table) * 2
        if self.model.plan.wins_needed == 2 and self.dice.random() < 0.8:
            score = self.dice.choice(SCORES)
            winner = names[score.index(2)] if 2 in score else DRAW
            return (None, GameScore(*score)), (winner, dict(zip(names, score, strict=False)))
        at = self.dice.choices(range(4), [7, 7, 2, 1])[0]
        outcome = [Outcome.A, Outcome.B, Outcome.DRAW, Outcome.DOUBLE_LOSS][at]
        return (outcome, None), ([*names[:2], DRAW, NOBODY][at], None)

    def seen(self, table):
        return self.sight.table_of(table.players[0], table.round)

    def result(self, table=None):
        model = self.model
        if not (
            table := table or self.pick(model.open_tables, model.running.tables if model.running else ())
        ):
            return
        seen, where, played = self.seen(table), (table.round, table.players[0]), table.played
        typed, meant = self.some_result(seen)
        enter = lambda: self.run(results.enter_result, seen.id, seen.version, *typed)  # noqa: E731
        if self.count(self.do(enter, "enter", *where, *meant), "result"):
            self.can_undo("result.", lambda: self.model.put_back(*where, played))

    def clear(self):
        tables = self.model.running.tables if self.model.running else []
        if table := self.pick([table for table in tables if table.played], self.model.tables):
            seen, where, played = self.seen(table), (table.round, table.players[0]), table.played
            clear = lambda: self.run(results.clear_result, seen.id, seen.version)  # noqa: E731
            if self.count(self.do(clear, "clear", *where), "clear"):
                self.can_undo("result.", lambda: self.model.put_back(*where, played))

    def correct(self):
        model = self.model
        closed = [t for r in model.rounds if not r.is_running for t in r.tables if not t.is_bye]
        if not (table := self.pick([t for t in closed if t.round >= model.number - 1], closed)):
            return None
        seen, where, played = self.seen(table), (table.round, table.players[0]), table.played
        typed, meant = self.some_result(seen)
        before, shown = self.sight, []
        remedy = self.rarest("correction and", [Remedy.SMALLEST, Remedy.KEEP, Remedy.SMALLEST])

        def press():
            preview = self.desk.run(preview_correction, seen.id, *typed)
            shown.extend([preview, remedy if preview.proposal else None])
            self.story.append(f"  with {shown[1]}")
            expected = preview.proposal and preview.proposal.digest
            self.run(
                correct_result,
                seen.id,
                seen.version,
                *typed,
                shown[1],
                expected,
                bracket_seen=preview.bracket,
            )

        def reseat():
            if shown[1] is Remedy.SMALLEST:
                self.take_repair()

        if not self.do(press, "enter", *where, *meant, then=reseat):
            return self.count(False)
        self.require_as_previewed(before, seen, *shown)
        self.count(True, "correction", f"correction and {shown[1]}")
        has_moved = shown[1] is Remedy.SMALLEST and before.seating(model.number) != self.sight.seating(
            model.number
        )

        def undoing():
            self.model.put_back(*where, played)
            if has_moved and self.model.running:
                self.take_repair(is_undo=True)

        self.can_undo("result.", undoing)

    def require_as_previewed(self, before, table, preview, remedy):
        shifts = preview.repaired if remedy is Remedy.SMALLEST else preview.kept
        rows = before.rows | {s.after.player.name: s.after for s in shifts.in_points + shifts.in_rank_only}
        same("points", self.sight.facts, {name: row.points for name, row in rows.items()})
        same("ranks", self.sight.facts, {name: row.rank for name, row in rows.items()})
        assert result_at(self.sight.table_of(table.a.player.name, table.round_number)) == result_at(
            preview.after
        )
        if remedy is Remedy.SMALLEST:
            self.require_tables(
                before, preview.proposal.old, [t.players for t in preview.proposal.new_tables]
            )
        else:
            new = [[side.own.player for side in table.sides] for table in preview.bracket_tables]
            self.require_tables(before, preview.bracket_breaks, new)

    def require_tables(self, before, broken, new):
        number = before.facts["round"][0]
        expected = set(map(frozenset, before.seating(number))) - {frozenset(names_at(t)) for t in broken}
        expected |= {frozenset(player.name for player in players) for players in new}
        assert set(map(frozenset, self.sight.seating(number))) == expected, (
            "the tables are not those previewed"
        )

    def take_repair(self, is_undo=False):
        seating = self.sight.seating(self.model.number)
        self.story.append(f"  seats {seating}")
        self.model.repair(seating, is_undo=is_undo)

    def repair(self):
        if not self.model.running:
            return None
        before, number, remedy = self.sight, self.model.number, self.rarest("re-pair", list(Remedy)[1:])
        if self.model.unseated and not self.tally["re-pair smallest"]:
            remedy = Remedy.SMALLEST
        event = self.desk.event
        proposal = (
            None if self.model.is_knockout or remedy is Remedy.AGAIN else propose(event, latest_round(event))
        )
        press = lambda: self.run(repair_round, number, remedy, proposal and proposal.digest)  # noqa: E731
        lines = len(self.log())
        if not self.do(press, "require_repairable", then=self.take_repair):
            return self.count(False)
        if proposal:
            self.require_tables(before, proposal.old, [table.players for table in proposal.new_tables])
        if len(log := self.log()) > lines and log[-1][1] != "round.kept":
            self.count(True, "re-pair", f"re-pair {remedy}")
            self.can_undo("round.", lambda: self.take_repair(is_undo=True))

    # People

    def drop(self):
        name = self.pick(self.model.active if len(self.model.active) > 3 else (), self.model.players)
        if self.count(
            self.do(lambda: self.run(roster.drop_player, self.sight.id_of(name)), "drop", name), "drop"
        ):
            self.can_undo("player.dropped", lambda: self.model.bring_back(name))

    def bring_back(self):
        if name := self.pick([name for name in self.model.players if name not in self.model.active]):
            back = lambda: self.run(roster.bring_back, self.sight.id_of(name))  # noqa: E731
            self.count(self.do(back, "bring_back", name), "return")

    def no_show(self):
        if not (table := self.pick(self.model.open_tables)):
            return
        names = self.dice.sample(table.players, self.dice.choice([1, 1, 1, 2]))
        seen, ids = self.seen(table), [self.sight.id_of(name) for name in names]
        mark = lambda: self.run(slips.mark_no_show, seen.id, seen.version, ids)  # noqa: E731
        if self.count(self.do(mark, "no_show", names), "no-show"):
            self.can_undo("", lambda: [self.model.bring_back(name) for name in names])

    def late_entry(self):
        if len(self.model.players) < 10:
            name = chr(ord("A") + len(self.model.players))
            self.count(self.do(lambda: self.desk.add(name, reason="Late"), "add", name), "late entry")

    # Penalties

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
        by, charge = self.judge if how == "proposed" else None, giving.Charge("other", level, timing=timing)

        def give():
            with suppress(Stale):
                return self.run(giving.give_penalty, charge, ids, seen=seen, by=by)
            assert how == "offline", "an entry that is not late was taken for stale"
            self.run(giving.give_penalty, charge, ids, seen=seen._replace(anyway=True), by=by)

        if how == "offline" and tables != self.tables_of(moments, next(iter(moments.values())).round):
            if seen.open_match and level > 2 and seen.open_match not in [t.id for t in self.sight.tables]:
                self.story.append(f"{written} arrives, and its match was taken back")
                self.refuses(lambda: self.run(giving.give_penalty, charge, ids, seen=seen))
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
            self.act_on_penalty(index, giving.confirm_penalty, "confirm", level, is_match_gone=is_gone)

    def decline(self):
        index = self.some_penalty([p for p in self.model.penalties if p.status == "proposed"])
        self.act_on_penalty(index, giving.decline_penalty, "decline")

    def rescind(self):
        index = self.some_penalty([p for p in self.model.in_force() if p.level > 2])
        self.act_on_penalty(index, giving.rescind_penalty, "rescind")

    def serve(self):
        self.act_on_penalty(self.some_penalty(self.model.unserved), serve_loss, "serve")

    def waive(self):
        self.act_on_penalty(self.some_penalty(self.model.unserved), waive_loss, "waive")

    # Rounds

    def go_on(self):
        """What the console's main button leads to."""
        model = self.model
        has_round_left = model.number < model.planned and len(model.active) > 1
        if model.is_over:
            self.prize_lot()
        elif model.open_tables:
            for table in model.open_tables[:3]:
                self.result(table)
        elif len(model.still_in) > 1 if model.is_knockout else has_round_left:
            self.pair()
        elif model.plan.cut and not model.is_knockout and len(model.active) > 1:
            self.cut()
        else:
            self.finish()

    def undo_of_closing(self):
        was_running, planned = self.model.running, self.model.planned

        def undoing():
            self.model.planned = planned
            if was_running:
                self.model.reopen()

        return undoing

    def take_round(self):
        tables = [table for table in self.sight.tables if table.round_number == self.model.number + 1]
        lines = None
        if tables and tables[0].slot and not self.model.rounds:
            lines = [None] * int(tables[0].slot.split(":")[1])
            for table in tables:
                at = 2 * int(table.slot.split(":")[2])
                lines[at : at + len(table.sides)] = names_at(table)
        self.story.append(f"  seats {[names_at(table) for table in tables]}")
        self.model.publish([names_at(table) for table in tables], lines)

    def pair(self, is_extra=False):
        undoing, progress = self.undo_of_closing(), self.desk.progress
        is_draft = progress.round is not None and progress.round.is_draft

        def press():
            if progress.step is Step.PUBLISH:
                return self.run(rounds.publish_round, progress.round.number)
            if is_draft:
                self.run(rounds.discard_draft, progress.round.number)
            self.run(rounds.pair_next_round, publish=True, extra=is_extra)

        if is_draft and not self.allows("ask_for_round", is_extra):
            return
        planned = self.model.planned
        if self.count(self.do(press, "ask_for_round", is_extra, then=self.take_round), "round"):
            if progress.step is not Step.PUBLISH:
                self.can_undo("round.requested", undoing)
            self.can_undo(("round.paired", "round.published"), lambda: self.model.take_back_round())
            if self.model.planned > planned:
                self.count(True, "added round")

    def allows(self, action, *args):
        try:
            getattr(deepcopy(self.model), action)(*args)
        except Refused:
            return False
        return True

    def add_round(self):
        if self.model.number == self.model.planned < 5 and not self.model.is_knockout:
            self.pair(is_extra=True)

    def close(self):
        undoing, number = self.undo_of_closing(), self.model.number
        if number and self.count(self.do(lambda: self.run(rounds.close_round, number), "close"), "close"):
            self.can_undo("round.closed", undoing)

    def withdraw(self):
        if self.model.running:
            number = self.model.number
            self.count(
                self.do(lambda: self.run(rounds.withdraw_round, number), "take_back_round"), "withdraw"
            )

    def cut(self):
        progress, undo_closing = self.desk.progress, self.undo_of_closing()
        view = cut_view(self.desk.event, progress.stage, progress.cut_ahead)
        names = {row.player.id: name for name, row in self.sight.rows.items()}
        assert {p.name for tie in view.ties for p in tie.players} == set(self.model.line_of_cut()[1])
        if view.ties and self.dice.random() < 0.8:
            order = self.dice.sample(view.ties[0].players, len(view.ties[0].players))
            draw = lambda: self.run(top_cut.settle_tie_by_lot, [p.id for p in order], drawn_by_hand=True)  # noqa: E731
            return self.count(self.do(draw, "draw_for_cut", [p.name for p in order]), "lot for the cut")

        def take_cut():
            self.model.cut([names[seed] for seed in view.seeds])
            self.take_round()

        def undoing():
            self.model.take_back_cut()
            undo_closing()

        press = lambda: self.run(top_cut.start_top_cut, view.seeds, publish=True)  # noqa: E731
        if self.count(self.do(press, "ask_for_cut", then=take_cut), "cut"):
            self.can_undo("cut.made", undoing)
            self.can_undo("round.paired", lambda: self.model.take_back_round())
        else:
            self.serve()

    def finish(self):
        undo_closing = self.undo_of_closing()
        if self.count(self.do(lambda: self.run(ending.finish_event), "finish"), "end"):
            self.can_undo("event.", lambda: (self.model.resume(), undo_closing()))

    def prize_lot(self):
        ties = [tie for state in self.sight.prizes for tie in state.ties]
        if ties and not self.model.prize_lots:
            order = self.dice.sample(ties[0].players, len(ties[0].players))
            draw = lambda: self.run(settle_shared_rank, [p.id for p in order], drawn_by_hand=True)  # noqa: E731
            self.count(self.do(draw, "draw_for_prizes", [p.name for p in order]), "lot for prizes")

    # Laws

    def undo_line(self, at):
        pk, kind = self.log()[at]
        self.story.append(f"undo line {at}, {kind}")
        self.run(undo, pk)
        self.look()
        self.undos.pop(at)()
        self.agree()
        self.count(True, "undo", f"undo of {kind}")

    def undo(self):
        """An undo that the log offers works, however old its line."""
        if (at := self.pick([at for at in offered_undos(self.desk.event) if at in self.undos])) is not None:
            self.undo_line(at)

    def undo_not_offered(self):
        offered, log = offered_undos(self.desk.event), self.log()
        at = self.pick([at for at in self.undos if at not in offered], set(range(len(log))) - set(offered))
        self.story.append(f"undo line {at}, {log[at][1]}, which is not offered")
        self.refuses(lambda: self.run(undo, log[at][0]))
        self.count(True, "law: no other undo works")

    def do_and_undo(self):
        """An action and its undo leave no trace, unless the log says what will stay."""
        model, planned, was_running = self.model, self.model.planned, self.model.running
        moves = (
            [self.result, self.no_show]
            if model.open_tables
            else [self.go_on, self.close, self.add_round, self.finish]
        )
        before, known = self.sight.facts, set(self.undos)
        absent = {name for table in model.tables for name in table.absent} & set(model.active)
        self.dice.choice([*moves, self.drop, self.clear, self.correct, self.correct, self.repair])()
        lines, stays = sorted(set(self.undos) - known, reverse=True), False
        for at in lines:
            offered, kind = offered_undos(self.desk.event), self.log()[at][1]
            if kind == "round.requested" and not was_running and model.planned == planned:
                continue  # it closed no round and added none
            if at not in offered and absent:
                return  # a walkover cannot be put back once the absentee has returned
            assert at in offered, f"the log offers no undo of line {at}, {kind}"
            stays = stays or (offered[at] and kind != "round.paired")
            self.undo_line(at)
        if lines and not stays:
            self.require_no_trace(before, "law: an undo leaves no trace")

    def give_and_rescind(self):
        """Penalties that are rescinded within their round leave no trace, in any order."""
        if not self.model.running:
            return
        before, first = self.sight.facts, len(self.model.penalties)
        for _ in range(self.dice.randint(2, 3)):
            self.send_penalty(self.write_penalty((3, 3, 3, 4, 4, 5, 6)))
        given = range(first, len(self.model.penalties))
        for index in self.dice.sample(given, len(given)):
            self.act_on_penalty(index, giving.rescind_penalty, "rescind")
        self.require_no_trace(before, "law: rescinding leaves no trace")

    def move_house(self):
        """An event that is exported and imported is the same, and the copy is the one that plays on."""
        self.story.append("export and import")
        before, offered = self.sight.facts, offered_undos(self.desk.event)
        self.desk, self.judge, self.unsent = moved(self.desk), None, []
        self.look()
        assert offered_undos(self.desk.event) == offered
        self.require_no_trace(before, "law: a copy plays on alike")

    def require_no_trace(self, before, law):
        for subject, expected in before.items():
            same(subject, self.sight.facts, expected, law)
        self.count(True, law)

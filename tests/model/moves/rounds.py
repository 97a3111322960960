"""Rounds, the cut and the end."""

from copy import deepcopy

from apps.pairings import end_event, rounds, top_cut
from apps.pairings.selectors.cut import cut_view
from apps.pairings.selectors.next_step import Step
from apps.prizes.services import settle_shared_rank
from tests.model.moves.base import Moves
from tests.model.plain.records import Refused
from tests.model.product import names_at


class RoundMoves(Moves):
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
        if self.count(self.do(lambda: self.run(end_event.finish_event), "finish"), "end"):
            self.can_undo("event.", lambda: (self.model.resume(), undo_closing()))

    def prize_lot(self):
        ties = [tie for state in self.sight.prizes for tie in state.ties]
        if ties and not self.model.prize_lots:
            order = self.dice.sample(ties[0].players, len(ties[0].players))
            draw = lambda: self.run(settle_shared_rank, [p.id for p in order], drawn_by_hand=True)  # noqa: E731
            self.count(self.do(draw, "draw_for_prizes", [p.name for p in order]), "lot for prizes")

"""Giving, confirming and rescinding penalties."""

from contextlib import suppress

from tests.model.plain.consequences import action
from tests.model.plain.matches import (
    Played,
)
from tests.model.plain.records import (
    NEXT,
    THIS,
    Needless,
    Penalty,
    Refused,
    require,
)
from tests.model.plain.results import Results


class Penalties(Results):
    @action
    def give(self, moments, level, is_ejected=False, timing="", *, is_proposed=False):
        """`moments` has one or two players."""
        ruling = len(self.penalties)
        given = [
            Penalty(name, level, is_ejected, ruling, timing, at, "proposed") for name, at in moments.items()
        ]
        self.penalties += given
        self.require_news(given)
        if not is_proposed:
            self.enforce(given, was_announced=True)

    @action
    def confirm(self, index, level, is_match_gone=False):
        require(self.penalties[index].status == "proposed", "it is not waiting", Needless)
        given = [
            p for p in self.penalties if p.ruling == self.penalties[index].ruling and p.status == "proposed"
        ]
        for penalty in given:
            penalty.level = level or penalty.level
            if is_match_gone:
                penalty.moment, penalty.timing = self.moment(penalty.player), ""
        self.require_news(given)
        self.enforce(given, was_announced=False)

    def require_news(self, given):
        for penalty in given:
            is_out = any(other.is_ejected for other in self.in_force(penalty.player))
            is_news = penalty.level > self.worst(penalty.player) or (penalty.is_ejected and not is_out)
            require(penalty.level < 5 or is_news, "they are disqualified already")

    def enforce(self, given, was_announced):
        """Players who knew of a game loss before they finished have counted it, if their score allows."""
        require(not self.is_over or given[0].level < 3, "the event is over")
        tables = [self.match_lost_by(penalty) for penalty in given]
        scores = [table and (self.result(table) or Played(None))[-1] for table in tables]
        self.clock += 1
        for penalty, table in zip(given, tables, strict=True):
            penalty.status, penalty.takes, penalty.game = "given", table and table.round, self.clock
        for penalty, table, score in zip(given, tables, scores, strict=True):
            if (
                score
                and table.played
                and was_announced
                and (penalty.moment.is_in_play or table.round > penalty.moment.round)
            ):
                with suppress(Refused):
                    table.played = self.as_played(table, table.played.winner, score)
        for penalty in given:
            if penalty.level >= 5 and penalty.player in self.active:
                self.leave(penalty.player)

    def match_lost_by(self, penalty):
        name, seen = penalty.player, penalty.moment
        this = self.match_of(name, seen.round)
        if (
            seen.is_in_play
            and (table := self.table_of(name, seen.round))
            and set(table.players) == seen.table
        ):
            this = table  # though someone has left it since
        if penalty.level < 3:
            return None
        if penalty.timing == THIS:
            require(this, "they have no match in this round")
            return this
        if penalty.level >= 5:
            stands = not seen.is_in_play and (penalty.timing == NEXT or not seen.is_running)
            return None if stands and this and self.result(this) else this
        if this and seen.is_in_play and penalty.timing != NEXT:
            return this
        for number in range(seen.round + 1, self.number + 1):
            table = self.match_of(name, number)
            if table and not (self.is_forfeit(table) and self.result(table).winner != name):
                return table
        if this and (penalty.timing == NEXT or this.played):
            penalty.passes = this.round, frozenset(this.players)
        return this if self.has_no_match_to_come(name) else None

    @action
    def decline(self, index):
        require(self.penalties[index].status == "proposed", "it is not waiting", Needless)
        for penalty in self.penalties:
            if penalty.ruling == self.penalties[index].ruling and penalty.status == "proposed":
                penalty.status = "declined"

    @action
    def rescind(self, index):
        penalty = self.penalties[index]
        name = penalty.player
        require(penalty.status == "given", "it is not in force", Needless)
        self.take_out(penalty)
        penalty.status = "rescinded"
        if penalty.level >= 5 and self.worst(name) < 5 and not self.players[name].has_dropped:
            self.let_back_in(name)

    def let_back_in(self, name):
        missed = self.missed_steps(name)
        if not self.has_missed_a_match(name):
            return
        left_at, self.players[name].left_at = self.players[name].left_at, None
        is_one_step = missed == [self.running] and name in self.running.lines
        if not (is_one_step and self.reseat_bracket(self.running.lines, also=[name])):
            self.players[name].has_dropped, self.players[name].left_at = True, left_at

    @action
    def serve(self, index):
        loss = self.penalties[index]
        require(any(loss is other for other in self.unserved), "it is not waiting", Needless)
        require(table := self.last_match(loss.player), "they have played no match")
        self.serve_in(table, [loss])
        loss.has_waited = False

    @action
    def waive(self, index):
        require(any(self.penalties[index] is loss for loss in self.unserved), "it is not waiting", Needless)
        self.penalties[index].is_waived = True

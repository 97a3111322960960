"""One event: Swiss, Swiss with a cut, or a bracket. Pairings and lots are given to it.

An action that the rules do not allow raises Refused, perhaps halfway, so try it on a copy.
"""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import wraps
from typing import NamedTuple

from tests.model.plain import bracket, prizes, standings
from tests.model.plain.matches import (
    DRAW,
    NOBODY,
    Played,
    Table,
    awarded,
    by_penalty,
    cannot_win,
    forfeited_games,
    result_of,
)

THIS, NEXT = "this_match", "next_match"


class Refused(Exception):
    pass


class Needless(Refused):
    """It is so already. The product may refuse, or do nothing."""


def require(condition, why, kind=Refused):
    if not condition:
        raise kind(why)


class Plan(NamedTuple):
    wins_needed: int
    rounds: int  # of Swiss; 0 for a bracket alone
    cut: int = 0


class Moment(NamedTuple):
    """What a judge saw of one player."""

    round: int
    is_running: bool
    table: frozenset | None
    is_in_play: bool


@dataclass
class Player:
    name: str
    has_dropped: bool = False
    left_at: int | None = None  # by a drop or a disqualification
    left_in: int = 0  # how many of the rounds had been published by then

    @property
    def has_left(self):
        return self.left_at is not None


@dataclass
class Penalty:
    player: str
    level: int
    is_ejected: bool
    ruling: int  # shared by a joint penalty
    timing: str
    moment: Moment
    status: str = "given"  # or proposed, declined, rescinded
    is_waived: bool = False
    takes: int | None = None  # the round whose match it loses
    game: int = 0  # which game of that match, shared by two who lose it at once
    passes: tuple | None = None  # the round and players of a match that it waits beyond
    has_waited: bool = False
    served_by: str = ""  # a drop or a closing, which can be undone

    def is_due_at(self, table):
        number, players = self.passes or (0, None)
        return table.round > number or (table.round == number and players != set(table.players))


@dataclass
class Round:
    number: int
    tables: list = field(default_factory=list)
    lines: list | None = None  # in a bracket
    skipped: list = field(default_factory=list)  # the lines of steps before it that held only byes
    is_running: bool = True

    @property
    def first_lines(self):
        return [*self.skipped, self.lines][0]


def action(method):
    """After anything, walkovers, waiting losses and the bracket catch up."""

    @wraps(method)
    def acting(event, *args, **kwargs):
        before, had_a_winner = event.lines_from_last_round(), event.is_over and event.is_decided
        method(event, *args, **kwargs)
        event.settle()
        event.follow(before)
        require(event.is_decided or not (had_a_winner and event.is_over), "the event must be reopened first")

    return acting


class Event:
    def __init__(self, plan, names):
        self.plan, self.planned = plan, plan.rounds
        self.players = {name: Player(name) for name in names}
        self.rounds, self.penalties, self.prize_lots = [], [], []
        self.seeds, self.cut_lots, self.is_over, self.clock = None, [], False, 0

    # What is so

    @property
    def number(self):
        return len(self.rounds)

    @property
    def running(self):
        return self.rounds[-1] if self.rounds and self.rounds[-1].is_running else None

    @property
    def is_knockout(self):
        return not self.plan.rounds or self.seeds is not None

    @property
    def tables(self):
        return [table for round_ in self.rounds for table in round_.tables]

    @property
    def active(self):
        return [name for name, player in self.players.items() if not player.has_left]

    @property
    def open_tables(self):
        return [table for table in self.tables if self.result(table) is None]

    def table_of(self, name, number):
        return next((t for t in self.tables if t.round == number and name in t.players), None)

    def match_of(self, name, number):
        """Neither a bye nor a walkover is a match."""
        table = self.table_of(name, number)
        return table if table and (self.result(table) or ["played"])[0] == "played" else None

    def last_match(self, name):
        """The latest finished one, unless a bracket has gone on from it."""
        own = (self.match_of(name, number) for number in range(self.number, 0, -1))
        table = next((table for table in own if table and self.result(table)), None)
        return None if table and table.round < self.number and self.rounds[-1].lines else table

    def has_given_a_walkover(self, name):
        own = [table for table in self.tables if name in table.players and not table.is_bye]
        result = own and name not in self.active and self.result(own[-1])
        return bool(result) and result.kind != "played" and result.winner != name

    def in_force(self, name=None):
        return [p for p in self.penalties if p.status == "given" and name in (None, p.player)]

    def worst(self, name):
        return max((penalty.level for penalty in self.in_force(name)), default=0)

    def losses_at(self, table):
        return [p for p in self.in_force() if p.takes == table.round and p.player in table.players]

    def result(self, table):
        return result_of(table, self.losses_at(table))

    def is_forfeit(self, table):
        return not table.is_bye and by_penalty(table, self.losses_at(table)) is not None

    def has_begun(self, table):
        return bool(table.played and (self.is_forfeit(table) or self.result(table)))

    @property
    def waiting(self):
        return [p for p in self.in_force() if p.level in (3, 4) and not (p.takes or p.is_waived)]

    @property
    def unserved(self):
        """The end waives what is left, for as long as the event stays ended."""
        owed = [loss for loss in self.waiting if self.worst(loss.player) < 5 and not self.is_over]
        return [loss for loss in owed if not self.has_given_a_walkover(loss.player)]

    @property
    def unseated(self):
        if not self.running or self.is_knockout:
            return []
        return [name for name in self.active if not self.table_of(name, self.number)]

    def moment(self, name):
        table = self.match_of(name, self.number)
        is_in_play = bool(table) and self.result(table) is None
        return Moment(self.number, bool(self.running), table and frozenset(table.players), is_in_play)

    # The bracket

    def goes_on(self, round_, names):
        table = next(filter(None, (self.table_of(name, round_.number) for name in names)), None)
        if table is None:
            return self.stays_longest(names)
        result = self.result(table)
        return result and {DRAW: table.lot, NOBODY: None}.get(result.winner, result.winner)

    def stays_longest(self, names):
        return max(names, key=lambda name: self.players[name].left_at or float("inf"), default=None)

    def lines_after(self, round_):
        return [self.goes_on(round_, names) for names in bracket.meetings(round_.lines)]

    def lines_from_last_round(self):
        if len(self.rounds) > 1 and self.rounds[-2].lines:
            return self.number, self.lines_after(self.rounds[-2])
        return None

    @property
    def still_in(self):
        if not (self.rounds and self.rounds[-1].lines):
            return [name for name in self.seeds or self.players if name in self.active]
        playing = [name for table in self.open_tables for name in table.players]
        return [name for name in playing + self.lines_after(self.rounds[-1]) if name in self.active]

    @property
    def is_decided(self):
        return bool(self.rounds and self.rounds[-1].lines) and len(self.still_in) < 2

    def seats_for(self, names):
        """Whoever left after the running round was paired keeps a seat in it, and gives a walkover."""
        stayed = [
            name for name, player in self.players.items() if self.running and player.left_in == self.number
        ]
        return tuple(name for name in names if name in self.active + stayed)

    def next_step(self, lines, size=2):
        """A step with no match to play takes no round."""
        skipped = []
        while len(lines) > size and all(len(self.seats_for(names)) < 2 for names in bracket.meetings(lines)):
            skipped.append(lines)
            lines = [self.stays_longest(names) for names in bracket.meetings(lines)]
        return skipped, lines

    def follow(self, before):
        """A change to the round before reseats the running one, unless a table concerned has begun."""
        now = self.lines_from_last_round()
        if not (before and now and self.running) or before[0] != now[0] or before == now:
            return
        skipped, lines = self.next_step(now[1], len(self.running.lines))
        if len(lines) == len(self.running.lines) and self.reseat_bracket(lines):
            self.running.skipped = skipped

    def reseat_bracket(self, lines, also=()):
        pairs = zip(bracket.meetings(self.running.lines), bracket.meetings(lines), strict=True)
        changes = [(old, new) for old, new in pairs if old != new or set(new) & set(also)]
        old = [t for t in self.running.tables if any(set(t.players) & set(names) for names, _ in changes)]
        if any(self.has_begun(table) for table in old):
            return False
        self.running.lines = lines
        staying = [table.players for table in self.running.tables if table not in old]
        self.seat(staying + [seats for _, new in changes if (seats := self.seats_for(new))])
        return True

    # Standings and prizes

    def figures(self):
        counted = [r for r in self.rounds if not (r.lines and self.plan.rounds)]
        finished = [(t, self.result(t)) for round_ in counted for t in round_.tables if self.result(t)]
        return standings.figures(self.players, finished)

    def ranks(self):
        """Level 6 has none. Nor, as yet, has anyone in the latest round of an undecided bracket."""
        figures, steps = self.figures(), [s for r in self.rounds if r.lines for s in (*r.skipped, r.lines)]
        if not steps and not self.plan.rounds:
            steps = [list(self.players)]
        elif self.is_decided:
            steps.append(self.lines_after(self.rounds[-1]))
            while len(steps[-1]) > 1:
                steps.append([self.stays_longest(names) for names in bracket.meetings(steps[-1])])
        reached = bracket.steps_reached(steps)
        merits = {
            name: (1, reached[name]) if name in reached else (0, figures[name]) for name in self.players
        }
        ranks = standings.shared_ranks({name: m for name, m in merits.items() if self.worst(name) < 6})
        undecided = steps[-1] if steps and not self.is_decided else ()
        return {name: ranks.get(name) for name in self.players if name not in undecided or name not in ranks}

    def due(self, prize):
        """A disqualification costs what a drop does, and level 6 costs everything."""
        ranks = {name: rank for name, rank in self.ranks().items() if rank}
        can_have = {name for name in self.players if self.worst(name) < 6 and self.took_part(name)}
        if not prize.includes_drops:
            can_have &= set(self.active)
        return prizes.due_by_place(prize, can_have, ranks, self.prize_lots) if prize.places else can_have

    def took_part(self, name):
        """A bye does not show that someone came, if they then gave a walkover."""
        if name in self.active:
            return True
        results = [self.result(table) for table in self.tables if name in table.players]
        came = [
            result.kind == "played" or result.winner == name for result in results if result.kind != "bye"
        ]
        return any(came) if came else bool(results)

    def line_of_cut(self):
        """Those who are through, and those tied on the line."""
        figures = self.figures()
        merits = {name: figures[name] for name in self.active}
        level = lambda name: {other for other in merits if merits[other] == merits[name]}  # noqa: E731
        drawn = {
            name: next((-lot.index(name) for lot in self.cut_lots[::-1] if level(name) <= set(lot)), 0)
            for name in merits
        }
        ranks = standings.shared_ranks({name: (merits[name], drawn[name]) for name in merits})
        inside = [name for name in sorted(ranks, key=ranks.get) if ranks[name] <= self.plan.cut]
        tied = [name for name in inside if len(inside) > self.plan.cut and ranks[name] == ranks[inside[-1]]]
        return [name for name in inside if name not in tied], tied

    def has_no_match_to_come(self, name):
        if name not in self.active or self.is_over:
            return True
        if self.is_knockout:
            return name not in self.still_in or self.is_decided
        if self.number < self.planned and len(self.active) > 1:
            return False
        if not self.plan.cut:
            return True
        return not self.open_tables and not any(name in names for names in self.line_of_cut())

    # What follows by itself

    def settle(self):
        for name, player in self.players.items():
            if player.has_left and not player.has_dropped and self.worst(name) < 5:
                player.left_at = None
                self.wait_again(name)
        for table in self.running.tables if self.running else ():
            gone = {name: at for name in table.players if (at := self.players[name].left_at)}
            table.absent = frozenset(name for name in gone if gone[name] == min(gone.values()))
        for loss in self.in_force():
            if loss.takes and loss.has_waited and not self.match_of(loss.player, loss.takes):
                loss.takes, loss.served_by = None, ""
        for table in self.running.tables if self.running else ():
            self.take_waiting_losses(table)

    def leave(self, *names):
        self.clock += 1
        for name in names:
            self.players[name].left_at, self.players[name].left_in = self.clock, self.number
        self.settle()
        for loss in self.waiting:
            if loss.player in names and (table := self.match_of(loss.player, self.number)):
                self.serve_in(table, [loss], "drop")

    def take_waiting_losses(self, table):
        """One match loss from each player, or else as many game losses as there is room for."""
        while self.result(table) is None:
            due = [p for p in self.unserved if p.player in table.players and p.is_due_at(table)]
            whole = [loss for loss in due if loss.level == 4 or table.wins_needed == 1]
            if not due:
                return
            self.serve_in(table, {loss.player: loss for loss in reversed(whole or due)}.values())

    def serve_in(self, table, losses, served_by=""):
        self.clock += 1
        for loss in losses:
            loss.takes, loss.game, loss.served_by = table.round, self.clock, served_by
            loss.has_waited = True
            if served_by:
                loss.passes = table.round, frozenset(table.players)

    def wait_again(self, name, served_by=("drop", "closing", "end")):
        """A match will come after all, for a loss that took the player's last one."""
        for loss in self.in_force(name):
            last = self.last_match(name)
            is_latest = loss.takes == self.number or (last and loss.takes == last.round)
            if loss.served_by in served_by and is_latest and not self.is_over:
                self.take_out(loss)

    def take_out(self, loss):
        table = loss.takes and self.table_of(loss.player, loss.takes)
        before = table and self.result(table)
        loss.takes, loss.served_by = None, ""
        if not before or before.kind != "played" or self.rounds[table.round - 1].is_running:
            return
        if not (self.result(table) and self.match_of(loss.player, table.round)):
            # It was never played out, and cannot be now.
            given = awarded(table, self.losses_at(table))
            games = before.score and {name: won - given[name] for name, won in before.score.items()}
            table.played = Played(before.winner, games)

    def seat(self, seating):
        """Tables that are not named again are gone, with whatever was played at them."""
        old = {frozenset(table.players): table for table in self.running.tables}
        new = [Table(self.number, tuple(names), self.plan.wins_needed) for names in seating]
        self.running.tables = [old.get(frozenset(table.players), table) for table in new]
        for penalty in self.in_force():
            table = self.table_of(penalty.player, self.number)
            if penalty.takes == self.number and penalty.level < 5 and not (table and table in old.values()):
                penalty.takes = None
        self.settle()

    # Results

    @action
    def enter(self, number, name, winner, score=None):
        table = self.table_of(name, number)
        require(not table.is_bye, "a bye has no result")
        require(not self.is_forfeit(table), "the penalties decide this match", Needless)
        played, before = self.as_played(table, winner, score), self.result(table)
        is_same = before and before[:2] == ("played", winner) and score == before.score
        require(not is_same, "it has that result", Needless)
        table.played = played

    def as_played(self, table, winner, score):
        """A score is entered with the games that were lost by penalty."""
        losses = self.losses_at(table)
        require(winner not in cannot_win(table, losses), "two games are lost")
        if score is None:
            return Played(winner)
        games = {name: won - awarded(table, losses)[name] for name, won in score.items()}
        require(min(games.values()) >= 0, "the score leaves out a lost game")
        require(sum(games.values()) + len(forfeited_games(losses)) <= 3, "there are only three games")
        result = result_of(replace(table, played=Played(winner, games)), losses)
        require(result and result.winner == winner, "the games give another result")
        return Played(winner, games)

    @action
    def clear(self, number, name):
        table = self.table_of(name, number)
        require(not table.is_bye and not self.is_forfeit(table), "nothing was entered", Needless)
        require(self.match_of(name, number) and self.result(table), "it has no result", Needless)
        require(self.rounds[number - 1].is_running, "a closed round needs every result")
        table.played = None

    @action
    def put_back(self, number, name, played):
        self.table_of(name, number).played = played

    # People

    @action
    def add(self, name):
        require(not self.is_over and not (self.is_knockout and (self.rounds or self.seeds)), "entry is over")
        self.players[name] = Player(name)

    @action
    def drop(self, name):
        require(name in self.active, "they have left", Needless)
        require(not self.is_over, "the event is over")
        self.players[name].has_dropped = True
        self.leave(name)

    @action
    def no_show(self, names):
        table = self.table_of(names[0], self.number)
        require(not table.is_bye and self.result(table) is None, "the table has a result", Needless)
        for name in names:
            self.players[name].has_dropped = True
        self.leave(*names)

    def missed_steps(self, name):
        """The rounds of their bracket that were paired since they left."""
        is_theirs = self.seeds is None or name in self.seeds
        return [r for r in self.rounds[self.players[name].left_in :] if r.lines and is_theirs]

    def has_missed_a_match(self, name):
        missed = self.missed_steps(name)
        return bool(missed) and (missed[0].number == 1 or name in missed[0].first_lines)

    @action
    def bring_back(self, name):
        require(name not in self.active, "they are here", Needless)
        require(not self.is_over and self.worst(name) < 5, "they cannot return")
        require(not self.has_missed_a_match(name), "the bracket has gone on")
        self.players[name].has_dropped = False

    # Penalties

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

    # Rounds

    def close_running_round(self, is_done, served_by="closing"):
        require(not self.is_over and not self.open_tables, "a table is open, or the event is over")
        for loss in [loss for loss in self.unserved if is_done(loss.player)]:
            if table := self.last_match(loss.player):
                self.serve_in(table, [loss], served_by)
        if self.running:
            self.running.is_running = False

    @action
    def close(self):
        require(self.running, "it is closed", Needless)
        self.close_running_round(self.has_no_match_to_come)

    @action
    def reopen(self):
        self.rounds[-1].is_running = True
        for name in self.active:
            self.wait_again(name)

    @action
    def ask_for_round(self, is_extra=False):
        if self.is_knockout:
            require(len(self.still_in) > 1, "the bracket is decided")
        else:
            require(self.rounds or len(self.active) >= self.plan.cut, "the cut is larger than the field")
            require(len(self.active) > 1 and (self.number < self.planned or is_extra), "no round is left")
            self.planned = max(self.planned, self.number + 1)
        self.close_running_round(lambda name: self.running and name not in self.active)

    @action
    def publish(self, seating, lines=None):
        """`lines` is the lot of a bracket's first round. Its later seats are worked out here."""
        if self.rounds and self.rounds[-1].lines:
            lines = self.lines_after(self.rounds[-1])
        elif self.seeds:
            lines = bracket.seeded_lines(self.seeds)
        else:
            assert sorted(name for names in seating for name in names) == sorted(self.active)
            assert lines or sum(len(names) == 1 for names in seating) <= 1
        skipped = []
        if lines:
            skipped, lines = self.next_step(lines)
            seating = [seats for names in bracket.meetings(lines) if (seats := self.seats_for(names))]
        self.rounds.append(Round(self.number + 1, lines=lines, skipped=skipped))
        self.seat(seating)

    @action
    def take_back_round(self):
        require(self.running and not any(map(self.has_begun, self.running.tables)), "play has started")
        for penalty in self.penalties:
            if penalty.takes == self.number:
                penalty.takes, penalty.served_by = None, ""
                penalty.passes = penalty.passes or (self.number, None)
        self.rounds.pop()
        for player in self.players.values():
            player.left_in = min(player.left_in, self.number)
        for penalty in self.penalties:
            if penalty.moment.round > self.number and not penalty.moment.table:
                penalty.moment = self.moment(penalty.player)

    def require_repairable(self):
        require(self.running and not self.is_knockout, "there is nothing to pair again")

    @action
    def repair(self, seating, *, is_undo=False):
        begun = {frozenset(table.players) for table in self.running.tables if self.has_begun(table)}
        old, new = (
            {frozenset(names) for names in s} for s in ([t.players for t in self.running.tables], seating)
        )
        seated = [name for names in seating for name in names]
        assert len(seated) == len(set(seated))
        assert begun <= new, "a table that has begun was moved"
        if not is_undo:
            assert set(self.active) <= set(seated), "someone has no table"
            assert set().union(*(new - old)) <= set(self.active), "someone who has left was paired"
        self.seat(seating)

    @action
    def draw_for_cut(self, order):
        assert set(order) == set(self.line_of_cut()[1])
        self.cut_lots.append(order)

    @action
    def ask_for_cut(self):
        require(self.plan.cut and not self.is_knockout and self.rounds, "there is no cut to make")
        through, tied = self.line_of_cut()
        require(len(through) > 1 and not tied, "the line is not settled")
        below = [loss.player for loss in self.unserved if loss.player not in through]
        require(not any(map(self.last_match, below)), "a loss could move the line")
        self.close_running_round(lambda name: False)

    @action
    def cut(self, seeds):
        figures = self.figures()
        assert set(seeds) == set(self.line_of_cut()[0])
        assert [figures[name] for name in seeds] == sorted((figures[name] for name in seeds), reverse=True)
        self.seeds = seeds

    @action
    def take_back_cut(self):
        while self.rounds[-1].lines:
            self.rounds[-1].is_running = True
            self.take_back_round()
        self.seeds = None

    @action
    def finish(self):
        require(not self.is_over, "it is over", Needless)
        require(self.rounds, "nothing was played")
        was_decided = self.is_decided
        self.close_running_round(lambda name: True, "end")
        require(self.is_decided or not was_decided, "an unserved loss changes the bracket")
        self.is_over = True

    @action
    def resume(self):
        self.is_over = False
        for name in self.active:
            self.wait_again(name, served_by=["end"])

    @action
    def draw_for_prizes(self, order):
        self.prize_lots.append(order)

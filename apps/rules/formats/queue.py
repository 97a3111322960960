"""Winner stays and loser stays (§3.1.2): one player keeps the table, and the queue sends the next."""

from abc import abstractmethod
from collections import deque

from apps.rules.field import Reason, Table
from apps.rules.formats.base import CasualTables, Format, Kind
from apps.rules.play import Bout, Draw, Play


class _Queue(Format):
    kinds = frozenset({Kind.MEETUP})
    options = frozenset({"tables", "streak_cap"})
    has_queue = True
    is_continuous = True

    @abstractmethod
    def who_stays(self, bout: Bout) -> str | None:
        """After a draw, or with no result, nobody does."""

    def casual_tables(self, play: Play) -> CasualTables:
        cap = play.options.streak_cap
        since = {player: (play.arrived.get(player, 0), False) for player in play.seeds}
        playing: dict[int, Bout] = {}
        holds: dict[str, int] = {}
        streaks: dict[str, int] = {}
        for bout in play.bouts():
            table, stays = bout.table or 0, self.who_stays(bout)
            for player in (bout.a, bout.b or ""):
                streaks[player] = streaks[player] + 1 if holds.pop(player, None) is not None else 1
                if bout.ended is not None:
                    # Someone whom the cap sends away queues behind the opponent.
                    since[player] = max(since[player], (bout.ended, player == stays))
            if bout.ended is None:
                playing[table] = bout
            elif stays and (cap is None or streaks[stays] < cap) and since[stays][0] == bout.ended:
                holds[stays] = table

        last_at = {bout.table: bout for bout in play.bouts()}
        holders = {
            table: player
            for player, table in holds.items()
            if player not in play.left and table <= play.options.tables and player in last_at[table][:2]
        }
        placed = {*holders.values(), *(player for bout in playing.values() for player in (bout.a, bout.b))}
        waiting = sorted((player for player in play.present if player not in placed), key=since.__getitem__)
        return CasualTables(playing, dict(sorted(holders.items())), waiting, streaks)

    def pair(self, play: Play, seed: int) -> Draw:
        casual = self.casual_tables(play)
        last = {player: bout.other(player) for bout in play.bouts() for player in (bout.a, bout.b or "")}
        tables = _seat(casual, play.options.tables, last)
        if not tables and not casual.playing:
            # Two who have just met wait for another table to finish, unless there is none.
            tables = _seat(casual, play.options.tables, {})
        return Draw(tuple(tables))


def _seat(casual: CasualTables, table_count: int, last: dict[str, str | None]) -> list[Table]:
    queue = deque(casual.waiting)

    def next_opponent(player: str) -> str | None:
        place = 1 if queue and last.get(player) == queue[0] and last.get(queue[0]) == player else 0
        if place >= len(queue):
            return None
        opponent = queue[place]
        del queue[place]
        return opponent

    tables, alone = [], []
    for number, holder in casual.holders.items():
        if opponent := next_opponent(holder):
            tables.append(Table(number, holder, opponent, (Reason.STAYS,)))
        else:
            alone.append((number, holder))
    for (number, holder), (_, other) in zip(alone[::2], alone[1::2], strict=False):
        tables.append(Table(number, holder, other, (Reason.STAYS,)))
    for number in range(1, table_count + 1):
        if number not in casual.playing and number not in casual.holders and queue:
            first = queue.popleft()
            if (opponent := next_opponent(first)) is None:
                break
            tables.append(Table(number, first, opponent))
    return sorted(tables)


class WinnerStays(_Queue):
    key = "winner_stays"

    def who_stays(self, bout: Bout) -> str | None:
        return bout.winner


class LoserStays(_Queue):
    key = "loser_stays"

    def who_stays(self, bout: Bout) -> str | None:
        return bout.winner and bout.other(bout.winner)

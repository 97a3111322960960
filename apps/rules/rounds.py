"""How many rounds a Swiss stage takes, and when it may end sooner."""

from collections.abc import Mapping

from apps.rules.scoring import Record

MAX_ROUNDS = 200


def recommended_rounds(players: int) -> int:
    """Appendix 推奨ラウンド数, with one more for each doubling, and no more than a round robin."""
    if players < 2:
        return 0
    round_robin = players if players % 2 else players - 1
    return min(max(3, (players - 1).bit_length()), round_robin)


def rounds_after(number: int, planned: int | None) -> int:
    """How many rounds the look-ahead must keep playable after round `number`."""
    return 0 if planned is None else max(0, planned - number)


def won_every_match(records: Mapping[str, Record], rounds_played: int) -> list[str]:
    """The 全勝者 of §3.2.1. A bye is a win; a draw or a missed round is not."""
    return [player for player, record in records.items() if record.wins + record.byes == rounds_played]

"""What the staff may do next. A move gives the kinds of step that took effect, or nothing."""

from tests.model.moves.laws import LawMoves
from tests.model.moves.penalties import PenaltyMoves
from tests.model.moves.people import PeopleMoves
from tests.model.moves.results import ResultMoves
from tests.model.moves.rounds import RoundMoves


class Staff(ResultMoves, PeopleMoves, PenaltyMoves, RoundMoves, LawMoves):
    pass

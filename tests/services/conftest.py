import pytest


@pytest.fixture
def posted(open_event):
    """A, C, E and G won round 1, at tables 1 to 4. Round 2 is posted: AC, EG, BD, FH."""
    desk = open_event(list("ABCDEFGH"), planned_rounds=2)
    desk.type_round("A B a; C D a; E F a; G H a")
    desk.type_round("A C; E G; B D; F H")
    return desk

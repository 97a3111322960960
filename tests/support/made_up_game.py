"""A game that only the tests define, and events of any game, for the reference and the table counter."""

from dataclasses import replace

from apps.rules.aids.parts import Aids, Change, Counter, Ending, Gauge, Line, Move, Reference, Verdict
from apps.rules.profiles import GATE_RULER, Side, Sides, WayToWin

_SUNK = Verdict("There is no plank to mend it with.", way="sunk")

REGATTA = replace(
    GATE_RULER,
    key="regatta",
    name="Regatta",
    sides={"single": Sides(GATE_RULER.scoring, bears_on_pairing=True, name="One race")},
    side_names=(Side("boat", "Boat"), Side("wind", "Wind")),
    ways_to_win=(WayToWin("home", "First home"), WayToWin("sunk", "Sunk", side="wind")),
    aids=Aids(
        Reference(
            source="Made up for the tests.",
            gaps="",
            set_up=(Line("Put the boat <on> the water.", clause="1"),),
            turn=(),
            ways_to_win=(Line("Reach the harbour.", "First home"),),
            terms=(Line("Mends a leak.", "Plank"),),
        ),
        Counter(
            gauges=(
                Gauge("course", "Course", start=None, side="boat", is_shown=False),
                Gauge("miles", "Miles", side="boat", steps=(1, 10), out_of="course"),
                Gauge("planks", "Planks", start=1, side="boat"),
                Gauge("gusts", "Gusts", start=2, side="wind"),
            ),
            moves=(Move("leak", "Spring a leak", (Change("planks", -1, if_short=_SUNK),), side="boat"),),
            endings=(
                Ending("miles", Verdict("The boat is home.", wins=True, way="home"), at_least="course"),
            ),
        ),
    ),
)


def casual_match(open_event, game="acg", **settings):
    """Fox and Otter at table 1 of a casual meetup."""
    desk = open_event(["Fox", "Otter"], game=game, kind="meetup", **settings)
    desk.pair()
    return desk

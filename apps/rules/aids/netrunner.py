"""The rules sheet and table counter of Netrunner, from a player's summary of its 2012 rules."""

from apps.rules.aids.parts import Change, Counter, Ending, Gauge, Line, Move, Reference, Verdict
from apps.rules.errors import gettext_noop

REFERENCE = Reference(
    source=gettext_noop(
        "Summarised from a player's Japanese rules summary (5th edition, 2013), which is not "
        "official. The current rules and the cards come first."
    ),
    gaps=gettext_noop(
        "Our copy of the summary does not give the phases of a turn, the full timing of a run, or"
        " any tournament rules. For those, read the rule book."
    ),
    set_up=(
        Line(
            gettext_noop("One player is the Corp, the other the Runner. Each lays an identity card face up.")
        ),
        Line(gettext_noop("Each takes 5 credits and draws 5 cards, and may take one mulligan.")),
        Line(
            gettext_noop(
                "The Corp goes first. Both hand limits start at 5; the Runner has 4 memory and 0 link."
            )
        ),
    ),
    turn=(
        Line(
            gettext_noop("The Corp has 3 a turn and the Runner 4. None carry over."), gettext_noop("Clicks")
        ),
        Line(
            gettext_noop(
                "For 1 click: draw a card, take a credit, install a card, or play an operation or event. "
                "Pay any cost too. Some cards have abilities that cost clicks."
            ),
            gettext_noop("Either side"),
        ),
        Line(
            gettext_noop(
                "Advance a card (1 click, 1 credit). Trash a tagged Runner's resource (1 click, 2 "
                "credits). Clear all virus counters (3 clicks). Score a fully advanced agenda as the turn"
                " starts or after an action."
            ),
            gettext_noop("Corp only"),
        ),
        Line(
            gettext_noop("Make a run (1 click). Remove a tag (1 click, 2 credits)."),
            gettext_noop("Runner only"),
        ),
        Line(
            gettext_noop(
                "Access the top card of R&D, a random card of HQ, or all of Archives, with that server's "
                "upgrades; or all that a remote server holds. An accessed agenda is stolen."
            ),
            gettext_noop("A successful run"),
        ),
    ),
    ways_to_win=(
        Line(
            gettext_noop(
                "Either side wins on reaching 7 agenda points, at once, before any damage that would follow."
            ),
            gettext_noop("Agendas"),
        ),
        Line(
            gettext_noop(
                "The Corp wins when the Runner takes more damage than they have cards in hand. An empty "
                "hand alone is safe."
            ),
            gettext_noop("Flatline"),
        ),
        Line(
            gettext_noop("The Runner wins when the Corp has to draw and R&D has no card."),
            gettext_noop("Empty R&D"),
        ),
    ),
    terms=(
        Line(
            gettext_noop("The Corp's hand, deck and discards: the three central servers."),
            gettext_noop("HQ, R&D, Archives"),
        ),
        Line(
            gettext_noop("The Runner's hand, deck and discards. The heap keeps its order."),
            gettext_noop("Grip, stack, heap"),
        ),
        Line(
            gettext_noop("Holds one agenda or asset, and upgrades. The Corp may make any number."),
            gettext_noop("Remote server"),
        ),
        Line(
            gettext_noop(
                "To pay for a face-down Corp card and turn it up. Ice is rezzed only when the Runner "
                "comes to it."
            ),
            gettext_noop("Rez"),
        ),
        Line(
            gettext_noop(
                "Guards a server. New ice goes outermost, for 1 credit for each piece already there."
            ),
            gettext_noop("Ice"),
        ),
        Line(
            gettext_noop(
                "Stops the subroutines of ice of its type, if it is at least as strong. Those left "
                "resolve from the top."
            ),
            gettext_noop("Icebreaker"),
        ),
        Line(
            gettext_noop(
                "Each point of net, meat or brain damage discards a random card from the grip. Brain "
                "damage also lowers the hand limit by 1 for good."
            ),
            gettext_noop("Kinds of damage"),
        ),
        Line(
            gettext_noop(
                "While the Runner has one, the Corp can trash resources, and some cards can be used."
            ),
            gettext_noop("Tags"),
        ),
        Line(
            gettext_noop("Each gives the Runner 1 credit in every run, for that run alone."),
            gettext_noop("Bad publicity"),
        ),
        Line(
            gettext_noop("Succeeds if its strength is above the Runner's link. A tie fails."),
            gettext_noop("Trace"),
        ),
        Line(
            gettext_noop("Only one of a name can be active. A second one trashes the first."),
            gettext_noop("Unique (◆)"),
        ),
    ),
)

_CLICK = Change("clicks", -1)
_FLATLINE = Verdict(gettext_noop("The damage was more than the cards in hand."), way="flatline")
_DAMAGE = (Change("hand", -1, if_short=_FLATLINE), Change("damage", 1))

# R&D is not counted, as too many cards move it: the players declare that win themselves.
COUNTER = Counter(
    gauges=(
        Gauge("clicks", gettext_noop("Clicks"), start=3, side="corp"),
        Gauge("clicks", gettext_noop("Clicks"), start=4, side="runner"),
        Gauge("credits", gettext_noop("Credits"), start=5),
        Gauge("agenda_points", gettext_noop("Agenda points"), out_of=7, may_be_negative=True),
        Gauge("bad_publicity", gettext_noop("Bad publicity"), side="corp"),
        Gauge("tags", gettext_noop("Tags"), side="runner"),
        Gauge("hand", gettext_noop("Cards in hand"), start=5),
        Gauge("hand_limit", gettext_noop("Hand limit"), start=5, may_be_negative=True),
        Gauge("damage", gettext_noop("Damage taken"), side="runner", steps=()),
        Gauge("brain_damage", gettext_noop("Of that, brain"), side="runner", steps=()),
    ),
    moves=(
        Move("turn", gettext_noop("New turn"), (Change("clicks", to=3),), side="corp"),
        Move("turn", gettext_noop("New turn"), (Change("clicks", to=4),), side="runner"),
        Move("credit", gettext_noop("Click for a credit"), (_CLICK, Change("credits", 1))),
        Move("draw", gettext_noop("Click to draw"), (_CLICK, Change("hand", 1))),
        Move("damage", gettext_noop("Net or meat damage"), _DAMAGE, side="runner"),
        Move(
            "brain_damage",
            gettext_noop("Brain damage"),
            (*_DAMAGE, Change("brain_damage", 1), Change("hand_limit", -1)),
            side="runner",
        ),
    ),
    endings=(
        Ending(
            "agenda_points",
            Verdict(gettext_noop("The agenda points have reached 7."), wins=True, way="agendas"),
            at_least=7,
        ),
    ),
    note=gettext_noop(
        "Keep the Runner's hand up to date, so that a flatline is seen. For a win by an empty "
        "R&D, tap “End game”."
    ),
)

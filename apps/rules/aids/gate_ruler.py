"""The rules sheet and table counter of Gate Ruler, from its play guide."""

from apps.rules.aids.parts import Change, Counter, Ending, Gauge, Line, Move, Reference, Verdict
from apps.rules.errors import gettext_noop

REFERENCE = Reference(
    source=gettext_noop(
        "Summarised from the publisher's playing sheet and guide. The official rules and the "
        "cards come first."
    ),
    gaps=gettext_noop(
        "Life, opening hand, energy and deck limits differ by ruler, so read the ruler card and "
        "its QR code. The guide gives no tournament rules."
    ),
    set_up=(
        Line(gettext_noop("Lay out your ruler card and your deck, each in its own zone.")),
        Line(
            gettext_noop(
                "Follow the preparation printed on your ruler. Energy cards are needed only if it asks "
                "for them."
            )
        ),
        Line(gettext_noop("Settle who goes first, by rock-paper-scissors for example.")),
    ),
    turn=(
        Line(
            gettext_noop(
                "Turn your rested ruler and units upright, then do what your ruler says for the start of "
                "your turn. Apprentice, for one, drives 2 cards."
            ),
            gettext_noop("Start phase"),
        ),
        Line(
            gettext_noop(
                "Play units, fields and normal events, resting energy for any cost. Set events face down "
                "for free. Move units between the attack and defence zones."
            ),
            gettext_noop("Main phase"),
        ),
        Line(
            gettext_noop(
                "Rest your ruler or a unit in the attack zone to attack. A unit takes ATK, and is "
                "destroyed once its damage reaches its HP. A ruler takes STK. Only the target is hurt. "
                "Whoever goes first has just one attack in turn 1."
            ),
            gettext_noop("Attack phase"),
        ),
        Line(
            gettext_noop(
                "Units shed their damage, effects that last for the turn stop, and your opponent's turn "
                "begins."
            ),
            gettext_noop("End phase"),
        ),
    ),
    ways_to_win=(
        Line(
            gettext_noop(
                "You win when your opponent's damage zone holds as many cards as their ruler's life. Each"
                " point of damage turns up one card from the deck into that zone."
            ),
            gettext_noop("Damage"),
        ),
        Line(
            gettext_noop("You win as soon as your opponent's deck has no card left."),
            gettext_noop("Empty deck"),
        ),
    ),
    terms=(
        Line(gettext_noop("Upright, and turned sideways."), gettext_noop("Act, rest")),
        Line(
            gettext_noop(
                "Turned up as damage, such a card gives its ability and goes to the graveyard, even if "
                "the ability cannot be used. It does not count as damage."
            ),
            gettext_noop("CNT"),
        ),
        Line(
            gettext_noop("Move that many cards of your choice from your damage zone to the graveyard."),
            gettext_noop("Healing"),
        ),
        Line(
            gettext_noop(
                "Look at your deck's top card in private, and use it from there. Unused, it goes to the "
                "graveyard when the main phase ends."
            ),
            gettext_noop("Drive"),
        ),
        Line(
            gettext_noop("An ability that you may use by showing the card when you drive it."),
            gettext_noop("Overdrive"),
        ),
        Line(
            gettext_noop(
                "An ability for when the card comes from your hand into the attack or defence zone."
            ),
            gettext_noop("Touchdown"),
        ),
        Line(
            gettext_noop("Units here do not attack. They keep attacks off your ruler."),
            gettext_noop("Defence zone"),
        ),
        Line(
            gettext_noop(
                "A normal event is for your own main phase. An instant one, once set, is for any time."
            ),
            gettext_noop("Normal, instant"),
        ),
        Line(
            gettext_noop(
                "Players may answer a card or ability before it resolves. When both are done, the newest "
                "answer resolves first."
            ),
            gettext_noop("Gate system"),
        ),
        Line(
            gettext_noop("A unit that survives a unit's attack deals its ATK back."),
            gettext_noop("Counterattack"),
        ),
        Line(
            gettext_noop("Once a turn, the card turns upright after its attack and may attack again."),
            gettext_noop("Double attack"),
        ),
        Line(
            gettext_noop("An effect brings a unit into play, using up none of your summons."),
            gettext_noop("Special summon"),
        ),
        Line(
            gettext_noop(
                "Cards kept under another, to pay for abilities. They go to the graveyard when it leaves "
                "play."
            ),
            gettext_noop("Soul"),
        ),
        Line(
            gettext_noop("An ability of that name works once a turn, or once a game."),
            gettext_noop("Turn 1, Game 1"),
        ),
    ),
)

_TOP_CARD = Change("deck", -1)

COUNTER = Counter(
    gauges=(
        Gauge("life", gettext_noop("Ruler's life"), start=None, is_shown=False),
        Gauge("damage", gettext_noop("Damage zone"), steps=(), out_of="life"),
        Gauge("cnt", gettext_noop("CNT turned up"), steps=()),
        Gauge("deck", gettext_noop("Cards in the deck"), start=None),
    ),
    moves=(
        Move("damage", gettext_noop("Take 1 damage"), (_TOP_CARD, Change("damage", 1))),
        Move("cnt", gettext_noop("CNT: no damage"), (_TOP_CARD, Change("cnt", 1))),
        Move("heal", gettext_noop("Heal 1"), (Change("damage", -1),)),
        Move("drive", gettext_noop("Drive or draw 1"), (_TOP_CARD,)),
    ),
    endings=(
        Ending(
            "damage",
            Verdict(gettext_noop("The damage zone has reached the ruler's life."), way="damage"),
            at_least="life",
        ),
        Ending("deck", Verdict(gettext_noop("The deck has run out."), way="empty_deck"), at_most=0),
    ),
    note=gettext_noop(
        "Read the life from each ruler card, and count each deck after setting up. For each card "
        "turned up as damage, tap either damage or CNT."
    ),
)

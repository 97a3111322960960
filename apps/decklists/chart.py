"""The most played cards, rulers or identities of an event."""

from collections import Counter, defaultdict
from typing import NamedTuple

from django.core.cache import cache
from django.utils.translation import get_language, gettext

from apps.decklists.checked_lists import sorted_cards
from apps.decklists.selectors import construction_of, lists_of
from apps.decklists.visibility import are_published, public_lists
from apps.events.models import Event, Revision
from apps.rules.decks import DeckKind, DeckRules, name_key

MOST_BARS = 20
FEWEST_SECRET_LISTS = 5
FEWEST_SHARING_A_CARD = 3
_KEPT_SECONDS = 120


class ChartBar(NamedTuple):
    name: str
    lists: int
    percent: int


class Chart(NamedTuple):
    deck: str  # the key of a kind of deck
    part: str
    title: str
    lists: int  # how many were counted
    bars: list[ChartBar]


def charts_of(event: Event, *, with_secret: bool = False) -> list[Chart]:
    """One for each part of each deck. `with_secret` gives exact counts, for Action.VIEW_DECKS only."""
    revision = event.revision_of(Revision.STAFF, Revision.NOTICE, Revision.ENTRIES)
    key = f"deck-charts:{event.pk}:{event.created_at.timestamp()}:{revision}:{are_published(event)}"
    key += f":{with_secret}:{get_language()}"
    charts: list[Chart] | None = cache.get(key)
    if charts is None:
        cache.set(key, charts := _count(event, with_secret), _KEPT_SECONDS)
    return charts


def shown_of_secret(holding: int, secret_lists: int) -> int:
    """How many of the secret lists that hold a card may be counted in public (§6.4).

    Anyone can take the published lists away from a total. So what is left is never a rare card, which
    would point at its player, and never all of the secret lists, which would tell on each of them.
    """
    if secret_lists < FEWEST_SECRET_LISTS or holding < FEWEST_SHARING_A_CARD:
        return 0
    return min(holding, secret_lists - 1)


def _title(rules: DeckRules, kind: DeckKind, part: str, part_name: str) -> str:
    if len(rules.kinds) == 1:
        return part_name
    is_whole_deck = [part] == [section.key for section in rules.sections]
    return gettext(kind.name) if is_whole_deck else f"{gettext(kind.name)}: {part_name}"


def _count(event: Event, with_secret: bool) -> list[Chart]:
    construction, versions = construction_of(event), list(lists_of(event).values_list("pk", "texts"))
    public = (
        {pk for pk, _ in versions} if with_secret else set(public_lists(event).values_list("pk", flat=True))
    )
    kinds, charts = construction.rules.kinds, []
    for kind in kinds:
        holding: dict[tuple[str, bool], Counter[str]] = defaultdict(Counter)
        lists: Counter[bool] = Counter()
        names: dict[str, str] = {}
        titles: dict[str, str] = {}
        for pk, texts in sorted(versions, key=lambda version: version[0] not in public):
            if not (deck := construction.read(texts.get(kind.key, ""))).lines:
                continue
            lists[pk in public] += 1
            for part, title, cards in sorted_cards(construction, deck):
                titles[part] = title
                holding[part, pk in public].update({name_key(card.name) for card, _ in cards})
                for card, _ in cards:
                    names.setdefault(name_key(card.name), card.name)
        counted = lists[True] + (lists[False] if lists[False] >= FEWEST_SECRET_LISTS else 0)
        for part, title in titles.items():
            secret = Counter(
                {key: shown_of_secret(n, lists[False]) for key, n in holding[part, False].items()}
            )
            ranked = sorted((holding[part, True] + secret).items(), key=lambda row: (-row[1], row[0]))
            if bars := [ChartBar(names[key], n, round(100 * n / counted)) for key, n in ranked[:MOST_BARS]]:
                charts.append(
                    Chart(
                        kind.key,
                        part,
                        _title(construction.rules, kind, part, title),
                        counted,
                        bars,
                    )
                )
    return charts

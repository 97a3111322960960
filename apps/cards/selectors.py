"""Finds pools, formats and cards, and loads what a check needs."""

from dataclasses import dataclass
from functools import lru_cache
from uuid import UUID

from django.db.models import Case, Count, Q, QuerySet, When
from django.db.models.functions import Length

from apps.accounts.models import Organization
from apps.accounts.selectors import publisher_of
from apps.cards.models import CardFormat, CardPool, PoolCard
from apps.infra.errors import nothing_here
from apps.rules.decks import (
    DeckList,
    DeckRules,
    Format,
    ListVerdict,
    Pool,
    Reserve,
    Section,
    check_deck,
    loose_key,
    read_deck,
)
from apps.rules.decks.names import MAX_NAME_LENGTH, UNREADABLE
from apps.rules.profiles import PROFILES


def _open_to(organization: Organization, game: str | None) -> Q:
    owners = Q(organization=organization)
    for key in PROFILES if game is None else [game]:
        if publisher := publisher_of(key):
            owners |= Q(organization=publisher, game=key)
    return owners & Q(voided_at=None, game__in=list(PROFILES) if game is None else [game])


def pools_for(organization: Organization, game: str | None = None) -> QuerySet[CardPool]:
    """Its own, and those of the game's publisher."""
    return CardPool.objects.filter(_open_to(organization, game)).order_by("game", "name", "id")


def formats_for(organization: Organization, game: str | None = None) -> QuerySet[CardFormat]:
    """Its own, and those of the game's publisher."""
    formats = CardFormat.objects.filter(_open_to(organization, game))
    return formats.select_related("pool").order_by("game", "name", "id")


def cards_of(pool: CardPool) -> QuerySet[PoolCard]:
    return pool.cards.filter(voided_at=None)


def card_in(pool: CardPool, card_id: int) -> PoolCard:
    if card := cards_of(pool).filter(pk=card_id).first():
        return card
    raise nothing_here()


def with_sizes(pools: QuerySet[CardPool]) -> QuerySet[CardPool]:
    """Adds `size`, the number of cards."""
    return pools.annotate(size=Count("cards", filter=Q(cards__voided_at=None)))


def search_cards(pool: CardPool, query: str, leaders: bool | None = None) -> QuerySet[PoolCard]:
    """By name, reading or number, whatever the width, case and kana type. The closest come first."""
    cards = cards_of(pool) if leaders is None else cards_of(pool).filter(is_leader=leaders)
    typed = UNREADABLE.sub(" ", query[:MAX_NAME_LENGTH])
    if not (whole := loose_key(typed)):
        return cards.order_by("-is_leader", "key")
    for word in typed.split():
        if any(char.isalnum() for char in word) or loose_key(word) == whole:
            cards = cards.filter(search_text__contains=loose_key(word))
    starts = Case(When(search_text__contains=f" {whole}", then=0), default=1)
    return cards.order_by(starts, Length("key"), "key")


def load_pool(pool: CardPool) -> Pool:
    return _load_pool(pool.pk, pool.stamp)


@lru_cache(maxsize=8)
def _load_pool(pool_id: int, stamp: UUID) -> Pool:
    """Thousands of lists arrive before a deadline, and all are checked against the same pool."""
    rows = PoolCard.objects.filter(pool_id=pool_id, voided_at=None).order_by("id")
    return Pool(row.as_card() for row in rows)


@dataclass(frozen=True)
class Construction:
    """All that reading and checking need. It makes no query, so load it once for many lists."""

    rules: DeckRules
    pool: Pool | None = None
    card_format: Format | None = None
    reserve: Reserve = Reserve.ALL

    def read(self, content: str | bytes) -> DeckList:
        """Raises RulesError for a list that is too large, or a file that is no text."""
        return read_deck(content, self.rules, self.pool)

    def check(self, deck: DeckList, kind: str = "") -> ListVerdict:
        return check_deck(deck, self.rules, self.pool, self.card_format, kind, self.reserve)

    def uses(self, section: Section) -> bool:
        return not (section.is_reserve and self.reserve is Reserve.NONE)


def construction_for(
    game: str, card_format: CardFormat | None = None, pool: CardPool | None = None
) -> Construction:
    """A format's own pool comes before `pool`."""
    pool = (card_format.pool if card_format else None) or pool
    return Construction(
        PROFILES[game].decks,
        load_pool(pool) if pool else None,
        card_format.as_format() if card_format else None,
    )

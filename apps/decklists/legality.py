"""Which of an event's lists have problems, and telling players when a change of the rules gives them one."""

from collections import Counter
from collections.abc import Collection, Mapping

from django.core.cache import cache
from django.utils import timezone

from apps.cards.selectors import Construction
from apps.decklists.checked_lists import count_problems, problems_in
from apps.decklists.models import ListVersion
from apps.decklists.selectors import construction_of, lists_of, pool_of
from apps.events.gate import EventWrite
from apps.events.models import Event
from apps.events.selectors import announcements_of
from apps.infra.row_versions import version_of
from apps.players.announcements import post_announcement
from apps.players.emails import write_to
from apps.players.models import EXPECTED

_KEPT_SECONDS = 3600
_IDS_A_QUERY = 500


def problem_counts(event: Event) -> dict[int, int]:
    """By entry id. A version never changes, so it is read once for as long as the rules stay."""
    construction, pool = construction_of(event), pool_of(event)
    card_format = construction.card_format and vars(construction.card_format)
    rules = version_of(pool and str(pool.stamp), card_format, construction.reserve)
    key = f"deck-problems:{event.pk}:{event.created_at.timestamp()}:{rules}"
    counts: dict[int, int] = cache.get(key, {})
    entries = dict(lists_of(event).values_list("pk", "entry"))
    if new := sorted(entries.keys() - counts.keys()):
        for at in range(0, len(new), _IDS_A_QUERY):
            versions = ListVersion.objects.filter(pk__in=new[at : at + _IDS_A_QUERY])
            counts |= {
                pk: count_problems(construction, texts) for pk, texts in versions.values_list("pk", "texts")
            }
        cache.set(key, counts, _KEPT_SECONDS)
    return {entry_id: counts.get(pk, 0) for pk, entry_id in entries.items()}


def newly_broken(event: Event, before: Construction, after: Construction) -> list[int]:
    """The entries whose list gains a problem. Those on the waiting list may yet play, so they count."""

    def faults(construction: Construction, texts: Mapping[str, str]) -> Counter[object]:
        return Counter((kind, found.code, found.lines) for kind, found in problems_in(construction, texts))

    if before == after:
        return []
    versions = event.deck_lists.current().filter(
        entry__status__in=EXPECTED, entry__voided_at=None, entry__dropped_at=None
    )
    return [
        entry_id
        for entry_id, texts in versions.values_list("entry", "texts")
        if (now := faults(after, texts)) and now - faults(before, texts)
    ]


def tell_players(write: EventWrite, text: str, broken: Collection[int]) -> None:
    """Everyone gets the announcement (§8.13), and those whose list it breaks get it by mail too."""
    entries = write.scope.entries.filter(voided_at=None)
    if not entries.exists():
        return
    repeats = [shown.pk for shown in announcements_of(write.scope) if shown.text == text]
    write.scope.announcements.filter(pk__in=repeats).update(taken_down_at=timezone.now())
    announcement = post_announcement(write, text, by_mail=False)
    write_to(write, entries.filter(pk__in=broken), announcement)

from django import template

from apps.pairings.selectors.tables import TableView
from apps.penalties.selectors.floor import waiting_of
from apps.penalties.selectors.records import kept_out
from apps.penalties.unserved import loose_ends
from apps.penalties.wording import describe_effect
from apps.web.organizer.picks import Pick

register = template.Library()
register.simple_tag(kept_out)
register.simple_tag(loose_ends)
register.simple_tag(waiting_of)
register.filter("effect", describe_effect)


@register.filter
def takes(table: TableView, pick: Pick) -> bool:
    return table.can_take(pick.outcome, pick.score)

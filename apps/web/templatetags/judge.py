from django import template

from apps.pairings.selectors.tables import TableView
from apps.penalties.selectors.records import kept_out
from apps.penalties.selectors.table_grid import waiting_of
from apps.penalties.text import describe_effect
from apps.penalties.unserved_losses import loose_ends
from apps.web.organizer.console.result_buttons import ResultButton

register = template.Library()
register.simple_tag(kept_out)
register.simple_tag(loose_ends)
register.simple_tag(waiting_of)
register.filter("effect", describe_effect)


@register.filter
def takes(table: TableView, pick: ResultButton) -> bool:
    return table.can_take(pick.outcome, pick.score)

from django import template

from apps.penalties.selectors.floor import waiting_of
from apps.penalties.selectors.records import kept_out
from apps.penalties.wording import describe_effect

register = template.Library()
register.simple_tag(kept_out)
register.simple_tag(waiting_of)
register.filter("effect", describe_effect)

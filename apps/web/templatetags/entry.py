from django import template

from apps.pairings.selectors.entry_window import takes_newcomers

register = template.Library()
register.simple_tag(takes_newcomers)

from django import template

from apps.accounts.models import Membership, User

register = template.Library()


@register.filter
def has_card_library(user: object) -> bool:
    """Staff from outside every organization have no pools to look at."""
    return isinstance(user, User) and Membership.objects.filter(user=user).exists()

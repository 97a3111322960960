from django.db.models import QuerySet
from django.utils.translation import gettext

from apps.events.models import Event
from apps.infra.errors import Missing
from apps.webhooks.models import Delivery, Webhook


def webhooks_of(event: Event) -> QuerySet[Webhook]:
    return Webhook.objects.filter(event=event).order_by("id")


def webhook_in(event: Event, webhook_id: int) -> Webhook:
    if webhook := webhooks_of(event).filter(pk=webhook_id).first():
        return webhook
    raise Missing(gettext("There is no such webhook in this event."))


def deliveries_of(webhook: Webhook) -> QuerySet[Delivery]:
    """Newest first."""
    return webhook.deliveries.defer("data").order_by("-id")


def delivery_in(webhook: Webhook, delivery_id: int) -> Delivery:
    if delivery := deliveries_of(webhook).filter(pk=delivery_id).first():
        return delivery
    raise Missing(gettext("There is no such delivery. Old ones are not kept."))

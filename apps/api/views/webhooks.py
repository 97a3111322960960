from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from apps.api.serializers.common import list_of
from apps.api.serializers.webhooks import NewWebhookSerializer, WebhookDeliverySerializer, WebhookSerializer
from apps.api.views.base import PAGE, EventView, list_response
from apps.events.gate import Receipt
from apps.events.models import Event
from apps.events.permissions import Action
from apps.webhooks import services
from apps.webhooks.selectors import deliveries_of, delivery_in, webhook_in, webhooks_of

_TAG = extend_schema(tags=["webhooks"])


def _queued(event: Event, receipt: Receipt) -> Response:
    delivery = delivery_in(webhook_in(event, receipt["webhook"]), receipt["delivery"])
    return Response(WebhookDeliverySerializer(delivery).data, 202)


@_TAG
class Webhooks(EventView):
    @extend_schema(
        operation_id="list_webhooks", summary="The event's webhooks", responses=list_of(WebhookSerializer)
    )
    def get(self, request: Request, slug: str) -> Response:
        found = webhooks_of(self.access(Action.MANAGE_EVENT).event)
        return list_response(WebhookSerializer, found)

    @extend_schema(
        operation_id="add_webhook",
        summary="Post rounds, results and final standings to an address, from now on",
        request=NewWebhookSerializer,
        responses={201: WebhookSerializer},
    )
    def post(self, request: Request, slug: str) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        caller, given = self.read(NewWebhookSerializer)
        receipt = services.add_webhook(caller, event, **given)
        return Response(WebhookSerializer(webhook_in(event, receipt["webhook"])).data, 201)


@_TAG
class Webhook(EventView):
    @extend_schema(
        operation_id="remove_webhook", summary="Remove it, with what is still unsent", responses={204: None}
    )
    def delete(self, request: Request, slug: str, webhook_id: int) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        services.remove_webhook(self.caller(), event, webhook_id)
        return Response(status=204)


@_TAG
class Ping(EventView):
    @extend_schema(
        operation_id="test_webhook",
        summary="Send a `ping`, once",
        request=None,
        responses={202: WebhookDeliverySerializer},
    )
    def post(self, request: Request, slug: str, webhook_id: int) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        return _queued(event, services.send_test(self.caller(), event, webhook_id))


@_TAG
class Deliveries(EventView):
    @extend_schema(
        operation_id="list_webhook_deliveries",
        summary="Recent deliveries, newest first",
        parameters=[PAGE],
        responses=list_of(WebhookDeliverySerializer, paged=True),
    )
    def get(self, request: Request, slug: str, webhook_id: int) -> Response:
        webhook = webhook_in(self.access(Action.MANAGE_EVENT).event, webhook_id)
        return self.listed(deliveries_of(webhook), WebhookDeliverySerializer)


@_TAG
class Retry(EventView):
    @extend_schema(
        operation_id="retry_webhook_delivery",
        summary="Send a message again now, with the same id",
        request=None,
        responses={202: WebhookDeliverySerializer},
    )
    def post(self, request: Request, slug: str, webhook_id: int, delivery_id: int) -> Response:
        event = self.access(Action.MANAGE_EVENT).event
        return _queued(event, services.retry_delivery(self.caller(), event, webhook_id, delivery_id))

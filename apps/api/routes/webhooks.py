from django.urls import path

from apps.api.routes import Routes
from apps.api.views import webhooks

routes = Routes(
    event=[
        path("webhooks/", webhooks.Webhooks.as_view()),
        path("webhooks/<int:webhook_id>/", webhooks.Webhook.as_view()),
        path("webhooks/<int:webhook_id>/test/", webhooks.Ping.as_view()),
        path("webhooks/<int:webhook_id>/deliveries/", webhooks.Deliveries.as_view()),
        path("webhooks/<int:webhook_id>/deliveries/<int:delivery_id>/retry/", webhooks.Retry.as_view()),
    ]
)

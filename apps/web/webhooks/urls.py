from django.urls import path

from apps.web.routes import Routes
from apps.web.webhooks import views

routes = Routes(
    console=[
        path("webhooks/", views.webhooks, name="webhooks"),
        path("webhooks/<int:webhook_id>/deliveries/", views.deliveries, name="webhook-deliveries"),
        path("webhooks/<int:webhook_id>/test/", views.send_test, name="test-webhook"),
        path("webhooks/<int:webhook_id>/retry/", views.retry, name="retry-webhook"),
        path("webhooks/<int:webhook_id>/remove/", views.remove, name="remove-webhook"),
    ]
)

from django.apps import AppConfig


class PublisherConfig(AppConfig):
    name = "apps.publisher"
    label = "reports"  # stored: it names the tables and the migrations

from django.urls import path

from apps.api.routes import Routes
from apps.api.views import transfer

routes = Routes(
    event=[
        path("export/", transfer.EventFile.as_view()),
        path("export/<slug:sheet>.<slug:kind>", transfer.Sheet.as_view()),
    ]
)

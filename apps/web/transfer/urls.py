from django.urls import path

from apps.web.routes import Routes
from apps.web.transfer import views

routes = Routes(
    console=[
        path("export/", views.export, name="export"),
        path("export/event/", views.event_file, name="export-event"),
        path("export/<slug:sheet>.<slug:kind>", views.sheet, name="export-sheet"),
        path("imported/", views.imported, name="imported"),
    ]
)

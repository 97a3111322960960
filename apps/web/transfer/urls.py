from django.urls import path

from apps.web.routes import Routes
from apps.web.transfer import views
from apps.workflows.transfer.sheets import MEDIA_TYPES, SHEETS

routes = Routes(
    console=[
        path("export/", views.export, name="export"),
        path("export/event/", views.event_file, name="export-event"),
        *(
            path(
                f"export/{sheet}.{kind}", views.sheet, {"sheet": sheet, "kind": kind}, name=f"{sheet}-{kind}"
            )
            for sheet in SHEETS
            for kind in MEDIA_TYPES
        ),
        path("imported/", views.imported, name="imported"),
    ]
)

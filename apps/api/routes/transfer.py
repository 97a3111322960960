from django.urls import path

from apps.api.routes import Routes
from apps.api.views import transfer
from apps.workflows.transfer.sheets import MEDIA_TYPES, SHEETS

routes = Routes(
    event=[
        path("export/", transfer.EventFile.as_view()),
        *(
            path(f"export/{sheet}.{kind}", transfer.sheet_view(sheet, kind).as_view())
            for sheet in SHEETS
            for kind in MEDIA_TYPES
        ),
    ]
)

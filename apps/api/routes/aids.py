from django.urls import path

from apps.api.routes import Routes
from apps.api.views import aids

routes = Routes(
    event=[path("counter/", aids.EventCounter.as_view())],
    play=[path("counter/", aids.OwnCounter.as_view())],
    site=[
        path("references/", aids.References.as_view()),
        path("references/<slug:game>/", aids.Reference.as_view()),
    ],
)

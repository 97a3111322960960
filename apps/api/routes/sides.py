from django.urls import path

from apps.api.routes import Routes
from apps.api.views import sides

routes = Routes(
    event=[
        path("matches/<int:match_id>/sides/", sides.MatchSides.as_view()),
        path("statistics/", sides.Statistics.as_view()),
    ],
    play=[path("matches/<int:match_id>/side/", sides.OwnSide.as_view())],
)

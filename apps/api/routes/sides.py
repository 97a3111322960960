from django.urls import path

from apps.api.routes import Routes
from apps.api.views import community, sides

routes = Routes(
    event=[
        path("matches/<int:match_id>/sides/", sides.MatchSides.as_view()),
        path("statistics/", sides.Statistics.as_view()),
        path("community-file/", community.CommunityFile.as_view()),
    ],
    play=[path("matches/<int:match_id>/side/", sides.OwnSide.as_view())],
)

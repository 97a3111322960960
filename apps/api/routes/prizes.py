from django.urls import path

from apps.api.routes import Routes
from apps.api.views import prizes

routes = Routes(
    event=[
        path("prizes/", prizes.Prizes.as_view()),
        path("prizes/ties/", prizes.Ties.as_view()),
        path("prizes/<int:prize_id>/", prizes.OnePrize.as_view()),
        path("prizes/<int:prize_id>/lot/", prizes.Lot.as_view()),
        path("prizes/<int:prize_id>/handovers/", prizes.Handovers.as_view()),
        path("prizes/<int:prize_id>/handovers/<int:player_id>/", prizes.Handover.as_view()),
    ],
    play=[path("prizes/", prizes.OwnPrizes.as_view())],
)

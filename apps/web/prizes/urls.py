from django.urls import path

from apps.web.prizes import views
from apps.web.routes import Routes

routes = Routes(
    console=[
        path("prizes/", views.prizes, name="prizes"),
        path("prizes/tie/", views.settle_tie, name="prize-tie"),
        path("prizes/<int:prize_id>/", views.prize, name="prize"),
        path("prizes/<int:prize_id>/act/", views.act, name="prize-act"),
    ],
    own_page=[path("prizes/", views.own_prizes)],
)

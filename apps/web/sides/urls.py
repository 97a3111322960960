from django.urls import path

from apps.web.routes import Routes
from apps.web.sides import views

routes = Routes(
    console=[path("matches/<int:match_id>/sides/", views.set_side, name="set-side")],
    event=[path("statistics/", views.statistics, name="statistics")],
    own_page=[path("side/", views.choose_side)],
)

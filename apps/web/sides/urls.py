from django.urls import path

from apps.web.public.community import community_file
from apps.web.routes import Routes
from apps.web.sides import views

routes = Routes(
    console=[path("matches/<int:match_id>/sides/", views.set_side, name="set-side")],
    event=[
        path("statistics/", views.statistics, name="statistics"),
        path("community.json", community_file, name="community-file"),
    ],
    own_page=[path("side/", views.choose_side)],
)

from django.urls import path

from apps.web.manual import views
from apps.web.routes import Routes

routes = Routes(
    site=[
        path("guide/", views.index, name="guides"),
        path("guide/<slug:audience>/", views.guide, name="guide"),
        path("guide/reference/<slug:topic>/", views.reference, name="guide-reference"),
        path("guide/img/<path:picture>", views.picture, name="guide-picture"),
    ]
)

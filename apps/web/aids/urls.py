from django.urls import path

from apps.web.aids import counter, reference
from apps.web.routes import Routes

routes = Routes(
    event=[path("counter/", counter.event_counter, name="counter")],
    own_page=[path("counter/", counter.own_counter)],
    site=[
        path("references/", reference.index, name="references"),
        path("references/<slug:game>/", reference.sheet, name="reference"),
    ],
)

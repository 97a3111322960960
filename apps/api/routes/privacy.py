from django.urls import path

from apps.api.routes import Routes
from apps.api.views import privacy

routes = Routes(
    play=[path("data/", privacy.OwnData.as_view()), path("erasure/", privacy.OwnErasure.as_view())],
    site=[
        path("me/data/", privacy.AccountData.as_view()),
        path("me/erasure/", privacy.AccountErasure.as_view()),
        path("organizations/<int:organization_id>/people/", privacy.People.as_view()),
        path(
            "organizations/<int:organization_id>/people/<int:person_id>/data/", privacy.PersonData.as_view()
        ),
        path("organizations/<int:organization_id>/erasures/", privacy.Erasures.as_view()),
        path("publishers/<slug:game>/numbers/<slug:number>/erasure/", privacy.NumberErasure.as_view()),
    ],
)

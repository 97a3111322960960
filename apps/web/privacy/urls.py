from django.urls import path

from apps.web.privacy import views
from apps.web.routes import Routes

routes = Routes(
    own_page=[path("data/", views.own_data), path("data.json", views.own_copy)],
    site=[
        path("account/data/", views.account_data, name="account-data"),
        path("account/data.json", views.account_copy, name="account-copy"),
        path("organizations/<int:organization_id>/people/", views.requests, name="privacy-requests"),
        path("publisher/<slug:game>/players/<slug:number>/erase/", views.erase_number, name="erase-number"),
    ],
)

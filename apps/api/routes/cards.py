from django.urls import path

from apps.api.routes import Routes
from apps.api.views import card_formats, card_pools

routes = Routes(
    site=[
        path("card-pools/", card_pools.Pools.as_view()),
        path("card-pools/<int:pool_id>/", card_pools.Pool.as_view()),
        path("card-pools/<int:pool_id>/import/", card_pools.Import.as_view()),
        path("card-pools/<int:pool_id>/cards/", card_pools.Cards.as_view()),
        path("card-pools/<int:pool_id>/cards/<int:card_id>/", card_pools.Card.as_view()),
        path("card-formats/", card_formats.Formats.as_view()),
        path("card-formats/<int:format_id>/", card_formats.Format.as_view()),
        path("deck-rules/", card_formats.Rules.as_view()),
        path("deck-rules/check/", card_formats.Check.as_view()),
    ]
)

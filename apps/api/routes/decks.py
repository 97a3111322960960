from django.urls import path

from apps.api.routes import Routes
from apps.api.views import deck_checks, decks

routes = Routes(
    event=[
        path("card-format/", decks.CardFormat.as_view()),
        path("deck-lists/", decks.Lists.as_view()),
        path("deck-lists/public/", decks.PublicLists.as_view()),
        path("deck-lists/charts/", decks.Charts.as_view()),
        path("players/<int:player_id>/deck-list/", decks.PlayerList.as_view()),
        path("players/<int:player_id>/deck-list/reopening/", decks.Reopening.as_view()),
        path("deck-checks/", deck_checks.Checks.as_view()),
        path("deck-checks/<int:check_id>/", deck_checks.Check.as_view()),
        path("deck-checks/<int:check_id>/finding/", deck_checks.Finding.as_view()),
        path("deck-checks/<int:check_id>/extension/", deck_checks.TimeUsed.as_view()),
        path("deck-checks/<int:check_id>/settlement/", deck_checks.Settlement.as_view()),
    ],
    play=[
        path("deck-list/", decks.OwnList.as_view()),
        path("deck-list/trial/", decks.Trial.as_view()),
        path("deck-list/consent/", decks.Consent.as_view()),
        path("deck-list/earlier/", decks.Earlier.as_view()),
        path("deck-lists/", decks.OpenLists.as_view()),
        path("cards/", decks.CardSearch.as_view()),
    ],
)

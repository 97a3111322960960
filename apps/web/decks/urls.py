from django.urls import path

from apps.web.decks import checking, own, public, staff
from apps.web.routes import Routes

routes = Routes(
    console=[
        path("decks/", staff.overview, name="deck-lists"),
        path("decks/missing/", staff.missing, name="missing-deck-lists"),
        path("decks/format/", staff.card_format, name="deck-format"),
        path("decks/sheets/", staff.sheets, name="deck-sheets"),
        path("decks/chart/", staff.chart, name="deck-chart"),
        path("decks/<int:entry_id>/", staff.one_list, name="deck-list"),
        path("decks/<int:entry_id>/edit/", staff.enter, name="enter-deck-list"),
        path("decks/<int:entry_id>/reopen/", staff.reopen, name="reopen-deck-list"),
        path("deck-checks/", checking.index, name="deck-checks"),
        path("deck-checks/start/", checking.start, name="start-deck-check"),
        path("deck-checks/<int:check_id>/", checking.one_check, name="deck-check"),
    ],
    event=[path("decks/", public.decks, name="public-decks")],
    own_page=[
        path("deck/", own.own_list),
        path("deck/edit/", own.edit),
        path("deck/consent/", own.consent),
        path("deck/sheet/", own.sheet),
        path("decks/", own.others),
    ],
)

from django.urls import URLPattern, URLResolver, include, path
from django.views.i18n import set_language

from apps.web import home
from apps.web.account import views as account
from apps.web.organizer import console, cut, events, players, reports, results, seeding, steps
from apps.web.public import views as public

_console = [
    path("", console.console, name="console"),
    path("changes/", console.changes, name="console-changes"),
    path("rounds/<int:number>/", console.past_round, name="console-round"),
    path("pair/", steps.pair, name="pair"),
    path("publish/", steps.publish, name="publish"),
    path("discard/", steps.discard, name="discard"),
    path("withdraw/", steps.withdraw, name="withdraw"),
    path("start-match/", steps.start_match, name="start-match"),
    path("extra-round/", cut.extra_round, name="extra-round"),
    path("cut/", cut.preview, name="cut"),
    path("cut/start/", cut.start, name="start-cut"),
    path("cut/lot/", cut.draw_lot, name="cut-lot"),
    path("cut/decline/", cut.decline, name="decline-cut"),
    path("cut/take-back/", cut.take_back, name="take-back-cut"),
    path("seeding/", seeding.seeding, name="seeding"),
    path("close/", steps.close, name="close"),
    path("finish/", steps.finish, name="finish"),
    path("reopen/", steps.reopen, name="reopen"),
    path("matches/<int:match_id>/", results.match, name="match"),
    path("matches/<int:match_id>/result/", results.tap_result, name="tap-result"),
    path("players/", players.players, name="console-players"),
    path("players/<int:entry_id>/", players.edit_player, name="edit-player"),
    path("players/<int:entry_id>/drop/", players.drop, name="drop"),
    path("players/<int:entry_id>/bring-back/", players.bring_back, name="bring-back"),
    path("players/<int:entry_id>/remove/", players.remove, name="remove-player"),
    path("players/<int:entry_id>/attendance/", players.attendance, name="attendance"),
    path("bracket/", reports.bracket, name="console-bracket"),
    path("settings/estimate/", events.estimate_settings, name="estimate-settings"),
    path("standings/", reports.standings, name="console-standings"),
    path("settings/", events.edit_settings, name="settings"),
    path("share/", reports.share, name="share"),
    path("log/", reports.log, name="log"),
]

_event: list[URLPattern | URLResolver] = [
    path("", public.event, name="event"),
    path("pairings/", public.pairings, name="pairings"),
    path("standings/", public.standings, name="standings"),
    path("bracket/", public.bracket, name="bracket"),
    path("about/", public.about, name="about"),
    path("players/<int:entry_id>/", public.player, name="player"),
    path("console/", include(_console)),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("healthz", home.health),
    path("language/", set_language, name="set-language"),
    path("owner/<str:token>/", account.owner, name="owner"),
    path("demo/<str:token>/", account.demo_sign_in, name="demo-sign-in"),
    path("account/", account.account, name="account"),
    path("account/tokens/<int:token_id>/revoke/", account.revoke, name="revoke-token"),
    path("accounts/", include("allauth.account.urls")),
    path("events/new/", events.new_event, name="new-event"),
    path("events/new/estimate/", events.estimate_new_event, name="estimate-new-event"),
    path("events/import/", events.import_event, name="import-event"),
    path("e/<slug:slug>/", include(_event)),
]

from django.urls import URLPattern, URLResolver, include, path
from django.views.decorators.csrf import csrf_exempt
from django.views.i18n import set_language

from apps.web import home
from apps.web.account import views as account
from apps.web.aids import urls as aids
from apps.web.cards import urls as cards
from apps.web.decks import urls as decks
from apps.web.judge import urls as judge
from apps.web.manual import urls as manual
from apps.web.organizer import (
    by_hand,
    console,
    cut,
    desk,
    entry_lists,
    events,
    hall,
    inbox,
    mending,
    more,
    players,
    prints,
    reports,
    results,
    seeding,
    slips,
    steps,
    tables,
)
from apps.web.player import entering, objecting, own_page
from apps.web.privacy import urls as privacy
from apps.web.prizes import urls as prizes
from apps.web.public import screen
from apps.web.public import views as public
from apps.web.publisher import urls as publisher
from apps.web.sides import urls as sides
from apps.web.staffing import urls as staffing
from apps.web.transfer import urls as transfer
from apps.web.webhooks import urls as webhooks

_FEATURES = [
    feature.routes
    for feature in (
        judge,
        staffing,
        prizes,
        publisher,
        cards,
        decks,
        sides,
        aids,
        transfer,
        privacy,
        webhooks,
        manual,
    )
]

_console = [
    path("more/", more.more, name="more"),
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
    path("call-off/", events.call_off, name="call-off"),
    path("reports/accept/", results.accept, name="accept-reports"),
    path("desk/", desk.desk, name="desk"),
    path("desk/find/", desk.find, name="desk-find"),
    path("desk/regulars/", desk.regulars, name="regulars"),
    path("desk/last-call/", desk.last_call, name="last-call"),
    path("desk/reopen/", desk.reopen_entry, name="reopen-entry"),
    path("desk/lottery/", desk.lottery, name="lottery"),
    path("desk/send-links/", desk.send_links, name="send-links"),
    path("desk/list/", entry_lists.upload, name="upload-list"),
    path("desk/list/<int:upload_id>/", entry_lists.preview, name="preview-list"),
    path("players/<int:entry_id>/fee/", desk.fee, name="fee"),
    path("players/<int:entry_id>/id/", desk.id_check, name="id-check"),
    path("players/<int:entry_id>/let-in/", desk.let_in, name="let-in"),
    path("players/<int:entry_id>/cancel/", desk.cancel, name="cancel-entry"),
    path("players/<int:entry_id>/replace-link/", desk.replace_link, name="replace-link"),
    path("hall/", hall.hall, name="hall"),
    path("hall/take-down/", hall.take_down, name="take-down"),
    path("hall/waive/", hall.waive, name="waive-announcement"),
    path("hall/clock/", hall.run_clock, name="clock"),
    path("hall/break/", hall.set_break, name="break"),
    path("hall/next-round/", hall.set_next_round, name="next-round-time"),
    path("print/<slug:kind>/", prints.sheet, name="print"),
    path("share/", hall.share, name="share"),
    path("share/replace/", hall.replace_links, name="replace-links"),
    path("log/", reports.log, name="log"),
    path("log/undo/", inbox.undo, name="undo"),
    path("inbox/", inbox.inbox, name="inbox"),
    path("inbox/dismiss/", inbox.dismiss, name="dismiss-objection"),
    path("matches/<int:match_id>/correct/", mending.correct, name="correct"),
    path("matches/<int:match_id>/no-show/", results.no_show, name="no-show"),
    path("repair/", mending.repair, name="repair"),
    path("arrange/", by_hand.arrange, name="arrange"),
    path("type-round/", by_hand.typed_round, name="type-round"),
    path("slips/", slips.slips, name="slips"),
    path("tables/", tables.tables, name="tables"),
    path("tables/move/", by_hand.move, name="move-table"),
    path("players/<int:entry_id>/free-seat/", tables.free_seat, name="free-seat"),
    path("players/<int:entry_id>/take-back-bye/", tables.take_back_bye, name="take-back-bye"),
    path("players/<int:entry_id>/join/", players.join, name="join-records"),
    *(route for feature in _FEATURES for route in feature.console),
]

_event: list[URLPattern | URLResolver] = [
    path("", public.event, name="event"),
    path("pairings/", public.pairings, name="pairings"),
    path("standings/", public.standings, name="standings"),
    path("bracket/", public.bracket, name="bracket"),
    path("about/", public.about, name="about"),
    path("players/<int:entry_id>/", public.player, name="player"),
    path("fairness/", public.fairness, name="fairness"),
    path("results.json", public.results_file, name="results-file"),
    path("calendar.ics", public.calendar, name="calendar"),
    path("screen/", screen.public_screen, name="screen"),
    path("screen/<str:code>/", screen.coded_screen, name="coded-screen"),
    path("enter/", entering.enter, name="enter"),
    path("invitation/<str:code>/", entering.invitation, name="invitation"),
    path("here/<str:code>/", entering.venue, name="venue"),
    path("me/", entering.my_page, name="my-page"),
    path("console/", include(_console)),
    *(route for feature in _FEATURES for route in feature.event),
]

_own_page = [
    path("", own_page.page, name="own-page"),
    path("why/", own_page.why),
    path("report/", own_page.report),
    path("objections/", objecting.page),
    path("answer/", objecting.answer),
    path("ask-to-drop/", objecting.ask_to_drop),
    path("cancel/", own_page.cancel),
    path("drop/", own_page.drop),
    path("come-back/", own_page.come_back),
    path("push/", own_page.subscribe),
    path("keep/", own_page.keep),
    path("manifest.json", own_page.manifest),
    *(route for feature in _FEATURES for route in feature.own_page),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("healthz", home.health),
    # With no token in them, public pages are the same for everyone. A forged choice of language harms nobody.
    path("language/", csrf_exempt(set_language), name="set-language"),
    path("owner/<str:token>/", account.owner, name="owner"),
    path("demo/<str:token>/", account.demo_sign_in, name="demo-sign-in"),
    path("account/", account.account, name="account"),
    path("account/tokens/<int:token_id>/revoke/", account.revoke, name="revoke-token"),
    path("accounts/", include("allauth.account.urls")),
    path("account/history/", home.history, name="history"),
    path("p/<str:token>/", include(_own_page)),
    path("events/", home.coming, name="coming"),
    path("events/new/", events.new_event, name="new-event"),
    path("events/new/estimate/", events.estimate_new_event, name="estimate-new-event"),
    path("events/import/", events.import_event, name="import-event"),
    path("e/<slug:slug>/", include(_event)),
    *(route for feature in _FEATURES for route in feature.site),
]

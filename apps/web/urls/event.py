"""An event's public pages, under /e/SLUG/."""

from django.urls import include, path

from apps.web.aids import counter
from apps.web.decks import public as public_decks
from apps.web.player import entering
from apps.web.public import community, screen
from apps.web.public import views as public
from apps.web.sides import views as sides

urlpatterns = [
    path("", public.event, name="event"),
    path("about/", public.about, name="about"),
    path("pairings/", public.pairings, name="pairings"),
    path("standings/", public.standings, name="standings"),
    path("bracket/", public.bracket, name="bracket"),
    path("players/<int:entry_id>/", public.player, name="player"),
    path("statistics/", sides.statistics, name="statistics"),
    path("decks/", public_decks.decks, name="public-decks"),
    path("fairness/", public.fairness, name="fairness"),
    path("counter/", counter.event_counter, name="counter"),
    path("results.json", public.results_file, name="results-file"),
    path("community.json", community.community_file, name="community-file"),
    path("calendar.ics", public.calendar, name="calendar"),
    path("screen/", screen.public_screen, name="screen"),
    path("screen/<str:code>/", screen.coded_screen, name="coded-screen"),
    path("enter/", entering.enter, name="enter"),
    path("invitation/<str:code>/", entering.invitation, name="invitation"),
    path("here/<str:code>/", entering.venue, name="venue"),
    path("me/", entering.my_page, name="my-page"),
    path("console/", include("apps.web.urls.console")),
]

from django.urls import include, path, re_path
from django.views.generic import RedirectView, TemplateView
from drf_spectacular.views import SpectacularAPIView

from apps.api.errors import missing_slash
from apps.api.views import accounts, cut, events, formats, players, rounds

_event = [
    path("", events.Event.as_view()),
    path("progress/", events.Progress.as_view()),
    path("finish/", events.Finish.as_view()),
    path("reopen/", events.Reopen.as_view()),
    path("log/", events.Log.as_view()),
    path("standings/", players.Standings.as_view()),
    path("players/", players.Players.as_view()),
    path("players/<int:player_id>/", players.Player.as_view()),
    path("players/<int:player_id>/drop/", players.Drop.as_view()),
    path("players/<int:player_id>/bring-back/", players.BringBack.as_view()),
    path("players/<int:player_id>/attendance/", players.Attendance.as_view()),
    path("seeding/", formats.Seeding.as_view()),
    path("bracket/", formats.Bracket.as_view()),
    path("floor/", formats.Floor.as_view()),
    path("matches/", formats.Matches.as_view()),
    path("cut/", cut.Cut.as_view()),
    path("cut/lots/", cut.Lots.as_view()),
    path("cut/declines/", cut.Declines.as_view()),
    path("cut/take-back/", cut.TakeBack.as_view()),
    path("rounds/<int:number>/withdraw/", rounds.Withdraw.as_view()),
    path("rounds/", rounds.Rounds.as_view()),
    path("rounds/<int:number>/", rounds.Round.as_view()),
    path("rounds/<int:number>/publish/", rounds.Publish.as_view()),
    path("rounds/<int:number>/discard/", rounds.Discard.as_view()),
    path("rounds/<int:number>/close/", rounds.Close.as_view()),
    path("jobs/<int:job_id>/", rounds.Job.as_view()),
    path("matches/<int:match_id>/result/", rounds.Result.as_view()),
    path("matches/<int:match_id>/clear/", rounds.ClearResult.as_view()),
]

urlpatterns = [
    path("", RedirectView.as_view(pattern_name="api-docs")),
    path("schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("docs/", TemplateView.as_view(template_name="api_docs.html"), name="api-docs"),
    path("me/", accounts.Me.as_view()),
    path("tokens/", accounts.Tokens.as_view()),
    path("tokens/<int:token_id>/", accounts.Token.as_view()),
    path("estimates/", events.Estimates.as_view()),
    path("imports/", events.Imports.as_view()),
    path("events/", events.Events.as_view()),
    path("events/<slug:slug>/", include(_event)),
    re_path(r"^.*[^/]$", missing_slash),
]

from django.urls import path

from apps.api.routes import Routes
from apps.api.views import calling, floor, penalties

routes = Routes(
    event=[
        path("judging/", floor.Floor.as_view()),
        path("zones/", floor.Zones.as_view()),
        path("matches/<int:match_id>/judging/", floor.Table.as_view()),
        path("matches/<int:match_id>/rulings/", floor.Rulings.as_view()),
        path("matches/<int:match_id>/concession/", floor.Concession.as_view()),
        path("matches/<int:match_id>/leave/", floor.Leave.as_view()),
        path("matches/<int:match_id>/return/", floor.Return.as_view()),
        path("matches/<int:match_id>/extensions/", floor.Extensions.as_view()),
        path("matches/<int:match_id>/overtime/", floor.Overtime.as_view()),
        path("extensions/<int:extension_id>/", floor.ExtensionDecision.as_view()),
        path("calls/", floor.Calls.as_view()),
        path("calls/<int:call_id>/claim/", floor.Claim.as_view()),
        path("calls/<int:call_id>/release/", floor.Release.as_view()),
        path("calls/<int:call_id>/appeal/", floor.Appeal.as_view()),
        path("calls/<int:call_id>/final-ruling/", floor.FinalRuling.as_view()),
        path("penalties/", penalties.Penalties.as_view()),
        path("penalties/suggestion/", penalties.Suggestion.as_view()),
        path("penalties/<int:penalty_id>/confirm/", penalties.Confirm.as_view()),
        path("penalties/<int:penalty_id>/decline/", penalties.Decline.as_view()),
        path("penalties/<int:penalty_id>/rescind/", penalties.Rescind.as_view()),
        path("penalties/<int:penalty_id>/serve/", penalties.Serve.as_view()),
        path("penalties/<int:penalty_id>/waive/", penalties.Waive.as_view()),
        path("loose-ends/", penalties.LooseEnds.as_view()),
        path("watch-list/", penalties.WatchList.as_view()),
        path("watch-list/<int:watch_id>/", penalties.Watch.as_view()),
        path("removals/", penalties.Removals.as_view()),
        path("removals/<int:removal_id>/", penalties.Removal.as_view()),
        path("kept-out/", penalties.KeptOut.as_view()),
    ],
    play=[
        path("judging/", calling.Judging.as_view()),
        path("call/", calling.Call.as_view()),
        path("call/withdraw/", calling.Withdraw.as_view()),
        path("call/appeal/", calling.Appeal.as_view()),
    ],
    site=[path("infractions/", penalties.Infractions.as_view())],
)

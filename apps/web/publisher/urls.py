from django.urls import include, path

from apps.web.publisher import complaints, events, naming, organizing, players
from apps.web.routes import Routes

_office = [
    path("", events.events, name="office"),
    path("events/<slug:address>/", events.event, name="office-event"),
    path("events/<slug:address>/report.xlsx", events.spreadsheet, name="office-spreadsheet"),
    path("penalties/", events.penalties, name="office-penalties"),
    path("penalties/<int:penalty_id>/suspend/", players.suspend, name="suspend-for-penalty"),
    path("players/", players.players, name="office-players"),
    path("players/<slug:number>/", players.record, name="office-record"),
    path("players/<slug:number>/suspend/", players.suspend, name="suspend-number"),
    path("people/<int:person_id>/", players.person, name="office-person"),
    path("suspensions/", players.suspensions, name="office-suspensions"),
    path("bans/", players.bans, name="office-bans"),
    path("complaints/", complaints.inbox, name="office-complaints"),
    path("complaints/<uuid:complaint_id>/", complaints.complaint, name="office-complaint"),
    path("members/", naming.people, name="office-people"),
]

routes = Routes(
    console=[
        path("sanction/", organizing.sanction, name="sanction"),
        path("report/", organizing.report, name="event-report"),
        path("report.xlsx", organizing.spreadsheet, name="event-spreadsheet"),
    ],
    own_page=[path("complaint/", complaints.complain)],
    site=[
        path("publishers/", naming.publishers, name="publishers"),
        path("publishers/join/<str:token>/", naming.join, name="join-office"),
        path("publisher/<slug:game>/", include(_office)),
    ],
)

"""The publisher's office, under /publisher/GAME/."""

from django.urls import path

from apps.web import privacy
from apps.web.publisher import complaints, events, office, players

urlpatterns = [
    path("", events.events, name="office"),
    path("events/<slug:address>/", events.event, name="office-event"),
    path("events/<slug:address>/report.xlsx", events.spreadsheet, name="office-spreadsheet"),
    path("penalties/", events.penalties, name="office-penalties"),
    path("penalties/<int:penalty_id>/suspend/", players.suspend, name="suspend-for-penalty"),
    path("players/", players.players, name="office-players"),
    path("players/<slug:number>/", players.record, name="office-record"),
    path("players/<slug:number>/suspend/", players.suspend, name="suspend-number"),
    path("players/<slug:number>/erase/", privacy.erase_number, name="erase-number"),
    path("people/<int:person_id>/", players.person, name="office-person"),
    path("suspensions/", players.suspensions, name="office-suspensions"),
    path("bans/", players.bans, name="office-bans"),
    path("complaints/", complaints.inbox, name="office-complaints"),
    path("complaints/<uuid:complaint_id>/", complaints.complaint, name="office-complaint"),
    path("members/", office.people, name="office-people"),
]

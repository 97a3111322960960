from django.urls import include, path

from apps.api.routes import Routes
from apps.api.views import discipline, office, sanctions

_office = [
    path("", office.Naming.as_view()),
    path("office/", office.Office.as_view()),
    path("member-link/", office.MemberLink.as_view()),
    path("members/<int:user_id>/", office.Member.as_view()),
    path("events/", office.Events.as_view()),
    path("events/<slug:address>/", office.EventSanction.as_view()),
    path("events/<slug:address>/answer/", office.Answer.as_view()),
    path("events/<slug:address>/revoke/", office.Revoke.as_view()),
    path("events/<slug:address>/report/", office.Report.as_view()),
    path("events/<slug:address>/report/spreadsheet/", office.Spreadsheet.as_view()),
    path("penalties/", office.Penalties.as_view()),
    path("complaints/", office.Complaints.as_view()),
    path("complaints/<uuid:complaint_id>/", office.Complaint.as_view()),
    path("numbers/", discipline.Numbers.as_view()),
    path("numbers/<slug:number>/", discipline.Number.as_view()),
    path("numbers/<slug:number>/people/<int:person_id>/", discipline.Holding.as_view()),
    path("people/", discipline.People.as_view()),
    path("people/<int:person_id>/", discipline.Person.as_view()),
    path("suspensions/", discipline.Suspensions.as_view()),
    path("suspensions/<int:suspension_id>/lift/", discipline.LiftSuspension.as_view()),
    path("organizers/", discipline.Organizers.as_view()),
    path("bans/", discipline.Bans.as_view()),
    path("bans/<int:ban_id>/lift/", discipline.LiftBan.as_view()),
]

routes = Routes(
    event=[
        path("sanction/", sanctions.Sanction.as_view()),
        path("application/", sanctions.Application.as_view()),
        path("report/", sanctions.Report.as_view()),
        path("report/spreadsheet/", sanctions.Spreadsheet.as_view()),
        path("players/<int:player_id>/player-number/", sanctions.PlayerNumber.as_view()),
    ],
    play=[path("complaint/", sanctions.Complaint.as_view())],
    site=[
        path("organizations/", office.Organizations.as_view()),
        path("publishers/", office.Publishers.as_view()),
        path("publishers/<slug:game>/", include(_office)),
    ],
)

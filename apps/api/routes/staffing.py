from django.urls import path

from apps.api.routes import Routes
from apps.api.views import checks, staffing

routes = Routes(
    event=[
        path("staff/", staffing.Staff.as_view()),
        path("staff/candidates/", staffing.KnownPeople.as_view()),
        path("staff/roles/<int:role_id>/", staffing.Appointment.as_view()),
        path("staff/invitations/", staffing.Invitations.as_view()),
        path("staff/invitations/<int:invitation_id>/", staffing.Invitation.as_view()),
        path("staff/sign-in-links/", staffing.SignInLinks.as_view()),
        path("check/", checks.Check.as_view()),
        path("check/overrides/", checks.Overrides.as_view()),
        path("briefing/", checks.Briefing.as_view()),
        path("closing/", checks.Closing.as_view()),
    ],
    site=[
        path("staff/join/<str:token>/", staffing.Join.as_view()),
        path("staff/sign-in/<str:token>/", staffing.SignIn.as_view()),
    ],
)

from django.urls import path

from apps.web.routes import Routes
from apps.web.staffing import checks, joining, staff

routes = Routes(
    console=[
        path("staff/", staff.staff, name="staff"),
        path("staff/appoint/", staff.appoint, name="appoint"),
        path("staff/revoke/", staff.revoke, name="revoke-role"),
        path("staff/withdraw/", staff.withdraw, name="withdraw-invitation"),
        path("staff/sign-in-link/", staff.sign_in_link, name="make-sign-in-link"),
        path("check/", checks.check, name="floor-check"),
        path("check/notice/", checks.notice, name="floor-check-notice"),
        path("briefing/", checks.briefing, name="briefing"),
        path("briefing/edit/", checks.edit_briefing, name="edit-briefing"),
        path("closing/", checks.closing, name="closing"),
        path("closing/tick/", checks.tick, name="closing-tick"),
    ],
    site=[
        path("staff/join/<str:token>/", joining.join, name="join-staff"),
        path("staff/sign-in/<str:token>/", joining.sign_in, name="staff-sign-in"),
    ],
)

from apps.events.models.announcement import Announcement
from apps.events.models.event import PUBLIC_REVISIONS, Event, Revision, Role, StaffRole
from apps.events.models.log import Audience, LogEntry, LogText, RequestReceipt
from apps.events.models.regulation import Regulation

__all__ = [
    "PUBLIC_REVISIONS",
    "Announcement",
    "Audience",
    "Event",
    "LogEntry",
    "LogText",
    "Regulation",
    "RequestReceipt",
    "Revision",
    "Role",
    "StaffRole",
]

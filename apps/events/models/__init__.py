from apps.events.models.event import Event, Revision, Role, StaffRole
from apps.events.models.log import Audience, LogEntry, LogText, RequestReceipt
from apps.events.models.regulation import Regulation

__all__ = [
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

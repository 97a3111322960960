"""Keeps an entry list between its preview and its import. It holds addresses, so it is not kept long."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext

from apps.events.models import Event
from apps.infra.errors import Missing
from apps.players.models import ListUpload

_KEPT = timedelta(hours=12)
_KEPT_FOR_AN_EVENT = 5


def keep_upload(event: Event, content: bytes) -> int:
    upload = ListUpload.objects.create(event=event, content=content)
    older = ListUpload.objects.filter(event=event).order_by("-id").values_list("id", flat=True)
    ListUpload.objects.filter(pk__in=list(older[_KEPT_FOR_AN_EVENT:])).only("id").delete()
    forget_old_uploads()
    return upload.pk


def kept_upload(event: Event, upload_id: int) -> bytes:
    if upload := ListUpload.objects.filter(event=event, pk=upload_id).first():
        return bytes(upload.content)
    raise Missing(gettext("That list is no longer kept. Upload it again."))


def forget_old_uploads() -> None:
    ListUpload.objects.filter(created_at__lt=timezone.now() - _KEPT).only("id").delete()

"""An entry list: upload, preview and import."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from apps.desk.list_import import import_list
from apps.desk.list_matching import describe_warning, match_rows
from apps.desk.list_uploads import keep_upload, kept_upload
from apps.events.permissions import Action
from apps.events.selectors import Access
from apps.infra.errors import Invalid, refusing_bad_values
from apps.infra.progress import Phase
from apps.pairings.selectors.entry_window import awaits_lottery, places_in_turn
from apps.players.entry_lists import ENCODINGS, MAX_BYTES, Choices, Column, EntryList, read_entry_list
from apps.web.organizer.access import staff_page, staff_view
from apps.web.organizer.desk.front_desk import say_added
from apps.web.organizer.forms import ListForm
from apps.web.progress import shows_progress
from apps.web.writes import caller_of, posted_numbers, showing_refusal_in, whole_number

_PLAIN_ROWS_SHOWN = 200
_MEANINGS = {
    Column.IGNORED: _("Not used"),
    Column.NAME: _("Name"),
    Column.READING: _("Reading"),
    Column.FAMILY_NAME: _("Family name"),
    Column.GIVEN_NAME: _("Given name"),
    Column.FAMILY_READING: _("Reading of the family name"),
    Column.GIVEN_READING: _("Reading of the given name"),
    Column.EMAIL: _("Email"),
    Column.STATUS: _("Status, such as cancelled"),
    Column.ID: _("Member number or account"),
}


@shows_progress(Phase.READING)
@staff_view(Action.MANAGE_PLAYERS)
def upload(request: HttpRequest, access: Access) -> HttpResponse:
    form = ListForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        with showing_refusal_in(form):
            file, text = form.cleaned_data["file"], form.cleaned_data["text"]
            if not (file or text.strip()):
                raise Invalid(gettext("Choose a file, or paste a list."))
            content = file.read(MAX_BYTES + 1) if file else text.encode(errors="replace")
            _read(content, QueryDict())
            return redirect("preview-list", access.event.slug, keep_upload(access.event, content))
    return staff_page(request, access, "organizer/desk/list_upload.html", form=form)


@shows_progress(Phase.READING, Phase.CHECKING, Phase.SAVING)
@staff_view(Action.MANAGE_PLAYERS)
def preview(request: HttpRequest, access: Access, upload_id: int) -> HttpResponse:
    """The organizer's choices are in the address, for the import too."""
    event, content = access.event, kept_upload(access.event, upload_id)
    if request.method == "POST":
        overruled = dict.fromkeys(posted_numbers(request, "enter"), True) | dict.fromkeys(
            posted_numbers(request, "skip"), False
        )
        say_added(
            request, import_list(caller_of(request), event, _read(content, request.GET).rows, overruled)
        )
        return redirect("desk", event.slug)
    try:
        entry_list = _read(content, request.GET)
    except Invalid as refusal:
        if not request.GET:
            raise
        messages.error(request, str(refusal))
        return redirect(request.path)
    lines = match_rows(event, entry_list.rows)
    plain = [line for line in lines if not line.row.doubts]
    new, known = [line for line in plain if line.is_new], [line for line in plain if line.known]
    return staff_page(
        request,
        access,
        "organizer/desk/list_preview.html",
        list=entry_list,
        notes=[describe_warning(doubt) for doubt in entry_list.doubts],
        encodings=ENCODINGS,
        meanings=_MEANINGS,
        to_enter=sum(line.is_new for line in lines),
        already=sum(line.known is not None for line in lines),
        doubtful=[line for line in lines if line.row.doubts] + known[:_PLAIN_ROWS_SHOWN],
        new=new[:_PLAIN_ROWS_SHOWN],
        more=max(0, len(new) - _PLAIN_ROWS_SHOWN),
        awaits_lottery=awaits_lottery(event),
        places=places_in_turn(event),
    )


def _read(content: bytes, given: QueryDict) -> EntryList:
    columns = [Column(name) if name in _MEANINGS else Column.IGNORED for name in given.getlist("column")]
    choices = Choices(
        encoding=given.get("encoding") if given.get("encoding") in ENCODINGS else None,
        columns=columns or None,
        has_header={"yes": True, "no": False}.get(given.get("header", "")),
        sheet=whole_number(given.get("sheet")),
    )
    with refusing_bad_values():
        return read_entry_list(content, choices)

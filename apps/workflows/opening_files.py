"""Makes an event from an uploaded file of either kind: an event file, or a results file."""

from typing import NamedTuple

from apps.accounts.models import Organization
from apps.events.actors import Caller
from apps.events.refusals import describe, refusing_bad_values
from apps.rules.results_file import parse_results
from apps.workflows.importing import import_results
from apps.workflows.transfer.arriving import import_event_file
from apps.workflows.transfer.packing import unpack
from apps.workflows.transfer.signature import is_event_file


class Opened(NamedTuple):
    slug: str
    remarks: list[str]  # on what the reader passed over or assumed


def open_file(
    caller: Caller, organization: Organization, content: bytes, *, slug: str | None, fallback_name: str
) -> Opened:
    if is_event_file(content):
        return Opened(import_event_file(caller, organization, unpack(content), slug=slug)["slug"], [])
    with refusing_bad_values():
        results = parse_results(content)
    receipt = import_results(caller, organization, results, slug=slug, fallback_name=fallback_name)
    remarks = [": ".join(filter(None, (remark.place, describe(remark)))) for remark in results.remarks]
    return Opened(receipt["slug"], remarks)

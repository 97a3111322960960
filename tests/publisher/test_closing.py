"""The report, as the console and the closing checklist follow it."""

import pytest

from apps.pairings.end_event import finish_event, reopen_event
from apps.publisher import sanctions
from apps.publisher.closing_checklist import checklist_of, tick
from apps.publisher.selectors import sanction_of


@pytest.mark.rule("8.12")
def test_a_sanctioned_events_report_is_due_until_it_is_submitted(office, open_event):
    desk = open_event(2)
    office.sanction(desk)
    desk.play(1)
    desk.run(finish_event)

    def is_due():
        is_offered = 'id="report-due"' in desk.browser().get(desk.page("console/")).text
        item = next(item for item in checklist_of(desk.event) if item.key == "report")
        assert is_offered != item.is_done
        return is_offered

    assert is_due()
    desk.run(sanctions.submit_report)
    desk.run(tick, "venue")
    assert not is_due()
    assert not sanction_of(desk.event).has_changed_since_submission
    desk.run(reopen_event, reason="A wrong result")
    desk.run(finish_event)
    assert is_due()

import pytest

from apps.events.models import LogText, Role
from apps.webhooks import deliveries
from apps.webhooks.models import Delivery, Webhook
from tests.api.calls import ok, refusal


def test_a_program_adds_tests_retries_and_removes_a_webhook(desk, receiver):
    api, receiver.answers = desk.api(), [500]
    made = ok(api.post(desk.endpoint("webhooks/"), {"url": receiver.url}))
    assert (made["topics"], made["secret"][:6]) == (["round", "result", "standings"], "whsec_")
    assert ok(api.get(desk.endpoint("webhooks/")))["results"] == [made]
    own = desk.endpoint(f"webhooks/{made['id']}/")
    ping = ok(api.post(f"{own}test/"))
    assert ok(api.post(f"{own}test/")) == ping
    deliveries.take_turn(made["id"])
    (tried,) = ok(api.get(f"{own}deliveries/"))["results"]
    assert (tried["state"], tried["status"], tried["failure"]) == ("failed", 500, "refused")
    assert ok(api.post(f"{own}deliveries/{ping['id']}/retry/"))["state"] == "waiting"
    deliveries.take_turn(made["id"])
    assert [one.headers["webhook-id"] for one in receiver.received] == [ping["message_id"]] * 2
    assert api.delete(own).status_code == 204
    assert (Webhook.objects.count(), Delivery.objects.count()) == (0, 0)
    assert desk.log()[0] == f"Removed the webhook to 127.0.0.1:{receiver.server_port}."
    assert "/hook" not in str(list(LogText.objects.values()))


def test_bad_repeated_and_too_many_webhooks_are_refused(desk, receiver):
    api, address = desk.api(), desk.endpoint("webhooks/")
    for body in ({}, {"url": "http://10.0.0.1/"}, {"url": receiver.url, "topics": []}):
        assert refusal(api.post(address, body)) == (400, "invalid")
    statuses = [api.post(address, {"url": f"{receiver.url}/{n}"}).status_code for n in (1, 1, 2, 3, 4, 5, 6)]
    assert statuses == [201, 409, 201, 201, 201, 201, 409]


@pytest.mark.parametrize("path", ["", "{}/deliveries/"])
def test_only_the_events_own_organizers_see_its_webhooks(desk, open_event, hook, path):
    path, other = "webhooks/" + path.format(hook(desk).id), open_event(0)
    for user in (desk.staff(Role.HEAD_JUDGE), other.user):
        assert desk.api(user).get(desk.endpoint(path)).status_code == 403
        assert desk.browser(user).get(desk.page(f"console/{path}")).status_code == 403
    through_another = other.api().get(other.endpoint(path))
    assert through_another.status_code == 404 or ok(through_another)["results"] == []


def test_the_page_keeps_a_refused_address_and_says_who_can_allow_it(desk):
    page = desk.browser().post(
        desk.page("console/webhooks/"), {"url": "http://10.0.0.1/x", "topics": "round"}
    )
    assert 'value="http://10.0.0.1/x"' in page.text
    assert "TORIKUMI_WEBHOOK_ALLOW" in page.text
    assert not Webhook.objects.exists()

"""Rate limits stop one sender, and never the hall that shares their address."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.cache import cache
from django.db import connection
from django.db.models import F
from django.test import Client, RequestFactory

from apps.accounts import rate_limits
from apps.accounts.models import Tally
from tests.api.calls import own_address, refusal
from tests.publisher.office import owner
from tests.support.factories import PASSWORD, UserFactory

pytestmark = pytest.mark.django_db(transaction=True)

HALL, ELSEWHERE = "192.0.2.1", "192.0.2.2"  # only ever written into requests
AGREES = {"agrees_to_rules": True, "agrees_to_name": True}


def phone(address=HALL, **headers):
    return Client(REMOTE_ADDR=address, headers=headers)


def sign_in(client, email, password=PASSWORD):
    return client.post("/accounts/login/", {"login": email, "password": password})


def let_pass(seconds):
    Tally.objects.update(ends_at=F("ends_at") - timedelta(seconds=seconds))


def use_up(count, leaving=0):
    rate_limits.spend(RequestFactory().post("/"), [count])
    Tally.objects.filter(key=count.key).update(count=count.rate.most - leaving)


def test_a_sixth_wrong_password_waits_and_locks_out_nobody_else():
    user, neighbour = UserFactory(), UserFactory()
    assert [sign_in(phone(), user.email, "wrong").status_code for _ in range(5)] == [200] * 5
    cache.clear()  # another process has another cache
    refused = sign_in(phone(**{"Accept-Language": "ja"}), user.email.upper())
    assert (refused.status_code, 0 < int(refused["Retry-After"]) <= 300) == (429, True)
    assert "分後にもう一度" in refused.text
    assert f'value="{user.email.upper()}"' in refused.text
    assert sign_in(phone(), neighbour.email).status_code == 302
    assert sign_in(phone(ELSEWHERE), user.email).status_code == 302
    let_pass(300)
    assert sign_in(phone(), user.email).status_code == 302


def test_a_stranger_in_the_hall_cannot_lock_out_a_browser_that_has_signed_in_before():
    user, tablet = UserFactory(), phone()
    sign_in(tablet, user.email)
    tablet.post("/accounts/logout/")
    assert [sign_in(phone(), user.email, "wrong").status_code for _ in range(6)][-1] == 429
    use_up(rate_limits.GUESSES_AT_AN_ACCOUNT.of(user.email))
    use_up(rate_limits.GUESSES_FROM_AN_ADDRESS.of(HALL))
    assert sign_in(phone(ELSEWHERE), user.email).status_code == 429
    assert sign_in(tablet, UserFactory().email).status_code == 429  # its cookie is for one account
    assert sign_in(tablet, user.email).status_code == 302
    tablet.post("/accounts/logout/")
    assert [sign_in(tablet, user.email, "wrong").status_code for _ in range(6)] == [200] * 5 + [429]


def test_right_passwords_and_refused_tries_use_up_nothing_of_the_halls():
    user, guesser = UserFactory(), UserFactory()
    use_up(rate_limits.GUESSES_FROM_AN_ADDRESS.of(HALL), leaving=6)
    for _ in range(12):
        sign_in(phone(), guesser.email, "wrong")
    assert {sign_in(phone(), user.email).status_code for _ in range(35)} == {302}


def test_a_new_password_ends_the_wait(mailoutbox):
    user, client = UserFactory(), phone()
    for _ in range(5):
        sign_in(client, user.email, "wrong")
    answers = [client.post("/accounts/password/reset/", {"email": user.email}) for _ in range(6)]
    assert ([answer.status_code for answer in answers], len(mailoutbox)) == ([302] * 5 + [429], 5)
    link = next(word for word in mailoutbox[-1].body.split() if "/reset/key/" in word)
    client.post(client.get(link).url, dict.fromkeys(("password1", "password2"), "a newer password"))
    assert sign_in(client, user.email, "a newer password").status_code == 302


def test_a_hall_signs_up_but_one_browser_only_ten_times(settings):
    settings.SIGNUP_OPEN = True
    owner()

    def sign_up(number, browser):
        client = phone()
        client.cookies["csrftoken"] = f"{browser:032}"
        values = {"name": "Otter", "email": f"otter{number}@example.com", "password1": PASSWORD}
        return client.post("/accounts/signup/", values).status_code

    assert [sign_up(number, 0) for number in range(11)] == [302] * 10 + [429]
    assert {sign_up(number, number) for number in range(11, 25)} == {302}


def test_one_browser_that_enters_without_end_waits_and_keeps_what_it_typed(open_event):
    desk, prankster = open_event(), phone()
    prankster.get(desk.page("enter/"))
    use_up(rate_limits.ENTRIES_FROM_A_BROWSER.of(prankster.cookies["csrftoken"].value), leaving=1)
    assert prankster.post(desk.page("enter/"), AGREES | {"name": "Otter"}).status_code == 302
    refused = prankster.post(desk.page("enter/"), AGREES | {"name": "Crane"})
    assert (refused.status_code, 0 < int(refused["Retry-After"]) <= 60) == (429, True)
    assert 'value="Crane"' in refused.text
    assert "Too many tries" in refused.text
    assert phone().post(desk.page("enter/"), AGREES | {"name": "Crane"}).status_code == 302


def test_one_address_enters_ten_thousand_by_page_and_api_together_and_then_waits(open_event):
    desk = open_event(1)
    use_up(rate_limits.ENTRIES_FROM_AN_ADDRESS.of(desk.event.pk, HALL), leaving=2)
    assert Tally.objects.get().count == 9_998

    def by_api(client, name, event=desk):
        return client.post(event.endpoint("entries/"), AGREES | {"name": name}, "application/json")

    assert phone().post(desk.page("enter/"), AGREES | {"name": "Otter"}).status_code == 302
    assert by_api(phone(), "Crane").status_code == 201
    refused = by_api(phone(), "Hare")
    assert (refusal(refused), int(refused["Retry-After"]) > 0) == ((429, "too_fast"), True)
    claim = {"claim": desk.id_of("Player 001")}
    assert phone().post(desk.page(f"here/{desk.code('venue')}/"), claim).status_code == 429
    assert by_api(phone(ELSEWHERE), "Hare").status_code == 201
    assert by_api(phone(), "Hare", open_event()).status_code == 201
    assert desk.api().post(desk.endpoint("players/"), {"players": [{"name": "Frog"}]}).status_code == 201


def test_calls_are_counted_by_link_across_page_and_api(desk):
    table = desk.tables()[0]
    caller, opponent = table.entry_ids
    page, api, match = desk.own_page(caller), own_address(desk, caller), {"match": table.id}
    for _ in range(5):
        assert phone().post(page + "call/", match).status_code == 302
        assert phone().post(api + "call/", match, "application/json").status_code == 200
    assert refusal(phone().post(api + "call/", match, "application/json")) == (429, "too_fast")
    for client in (phone(), phone(**{"HX-Request": "true"})):
        refused = client.post(page + "call/", match)
        assert (refused.status_code, "Too many tries" in refused.text) == (429, True)
        assert int(refused["Retry-After"]) <= 60
    assert phone().post(page + "call/withdraw/", match).status_code == 302
    assert phone().post(own_address(desk, opponent) + "call/", match, "application/json").status_code == 200


def test_tries_sent_together_all_count():
    count = rate_limits.Rate("together", 10, 60).of("one")

    def is_let_in(_):
        try:
            rate_limits.spend(RequestFactory().post("/"), [count])
        except rate_limits.TooFast:
            return False
        finally:
            connection.close()
        return True

    with ThreadPoolExecutor(6) as threads:
        assert sum(threads.map(is_let_in, range(24))) == 10


def test_counts_hold_no_address_and_are_cleared_away():
    sign_in(phone(), "otter@example.com", "wrong")
    stored = str(list(Tally.objects.values()))
    assert (Tally.objects.count(), "otter" in stored, HALL in stored) == (3, False, False)
    let_pass(3600)
    use_up(rate_limits.CALLS_FROM_A_LINK.of(1))
    assert Tally.objects.count() == 1


@pytest.mark.parametrize(
    ("has_proxy", "forwarded", "address"),
    [
        (False, ELSEWHERE, HALL),
        (True, f"198.51.100.7, {ELSEWHERE}", ELSEWHERE),
        (True, "junk", HALL),
        (True, "2001:db8::1:2", "2001:db8::/64"),
        (True, f"::ffff:{ELSEWHERE}", ELSEWHERE),
    ],
)
def test_only_the_proxy_is_believed_about_an_address(settings, has_proxy, forwarded, address):
    settings.SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if has_proxy else None
    request = RequestFactory().get("/", REMOTE_ADDR=HALL, headers={"X-Forwarded-For": forwarded})
    assert rate_limits.address_of(request) == address

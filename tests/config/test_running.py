import json

import pytest
from django.db import OperationalError, connection

from tests.config.owner import PASSWORD, Owner
from tests.support.processes import serving, torikumi


@pytest.mark.django_db
def test_a_laptop_is_healthy_with_no_broker_and_no_worker(client):
    unused = {"broker": "unused", "worker": "unused"}
    assert (
        client.get("/healthz?check=all").json() == {"status": "ok", "database": "ok", "disk": "ok"} | unused
    )
    assert client.get("/healthz?check=broker,worker").json() == {"status": "ok"} | unused
    assert client.get("/healthz?check=printer").status_code == 400


@pytest.mark.django_db
@pytest.mark.parametrize("address", ["/healthz", "/healthz?check=all"])
def test_a_lost_database_fails_the_health_check(client, address):
    def lost(*_):
        raise OperationalError

    with connection.execute_wrapper(lost):
        answer = client.get(address)
    assert (answer.status_code, answer.json()["status"]) == (503, "no database")


@pytest.mark.slow("process")
def test_a_locked_out_owner_gets_back_in_by_a_link_that_works_once_and_is_not_logged(tmp_path):
    variables = {"TORIKUMI_LOG_LEVEL": "info", "TORIKUMI_LOG_FORMAT": "json", "TORIKUMI_COLOUR": "red"}
    with serving(tmp_path, from_empty=True, **variables) as server:
        earlier = Owner(server.url).move_in(server.link("Create the owner"))
        finished = torikumi("owner-link", "--data-dir", tmp_path)
        assert "clerk@example.com" in finished.stderr
        owner, link = Owner(server.url), finished.stdout.strip()
        owner.submit(link, password=f"{PASSWORD} again")
        assert "clerk@example.com" in owner.get("/account/").text
        assert "/accounts/login/" in earlier.get("/account/").url
        assert earlier.session.get(link, timeout=30).status_code == 404
        messages = [
            json.loads(line)["message"] for line in server.output.splitlines() if line.startswith("{")
        ]
        assert messages[0].startswith("TORIKUMI_COLOUR is not a setting")
        assert any('"POST /owner/[hidden]/ HTTP/1.1" 302' in message for message in messages)
        assert link not in server.output

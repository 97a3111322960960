"""Short ways to read the API's answers."""

from apps.players.private_links import token_of

WHY = {"reason": "The judge asked for it"}


def ok(response):
    assert response.status_code < 300, response.json()
    return response.json()


def refusal(response):
    return response.status_code, response.json()["code"]


def meetings(round_):
    """Who meets whom, by name: "AB" for a table and "C" for a bye."""
    return {
        "".join(sorted(match[seat]["name"] for seat in "ab" if match[seat])) for match in round_["matches"]
    }


def own_address(desk, who):
    return f"/api/v1/play/{token_of(desk.event, desk.entry(who))}/"


def type_round(desk, number, text):
    return ok(desk.api().post(desk.endpoint(f"rounds/{number}/type/"), {"text": text} | WHY))

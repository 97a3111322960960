"""Limits wrong passwords without letting a stranger lock an account's own people out."""

import secrets

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from apps.accounts import rate_limits

_KEPT_SECONDS = 365 * 24 * 60 * 60


def guess_counts(request: HttpRequest, email: str) -> list[rate_limits.RateCount]:
    """A browser that has signed in to the account before answers only for its own mistakes."""
    email, address = email.lower(), rate_limits.address_of(request)
    if browser := request.get_signed_cookie(_cookie_name(email), "", salt=email, max_age=_KEPT_SECONDS):
        return [rate_limits.GUESSES_AT_ONE_PLACE.of(email, browser)]
    return [
        rate_limits.GUESSES_AT_ONE_PLACE.of(email, address),
        rate_limits.GUESSES_AT_AN_ACCOUNT.of(email),
        rate_limits.GUESSES_FROM_AN_ADDRESS.of(address),
    ]


def forgive_guesses(request: HttpRequest, email: str) -> None:
    """After a new password. The address's count stays: anyone can reset an account of their own."""
    counts = guess_counts(request, email)
    rate_limits.forget(count for count in counts if count.rate is not rate_limits.GUESSES_FROM_AN_ADDRESS)


def know_browser(response: HttpResponse, email: str) -> HttpResponse:
    response.set_signed_cookie(
        _cookie_name(email.lower()),
        secrets.token_hex(8),
        salt=email.lower(),
        max_age=_KEPT_SECONDS,
        path="/accounts/",
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def _cookie_name(email: str) -> str:
    return "known-" + salted_hmac("known-browser", email, algorithm="sha256").hexdigest()[:12]

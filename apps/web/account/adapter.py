from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext

from apps.accounts import rate_limits
from apps.accounts.models import User
from apps.accounts.selectors import installation_owner
from apps.accounts.text import validate_text
from apps.events.callers import Caller
from apps.events.staff.members import name_only_account
from apps.installation.organizations import open_organization
from apps.web.account.login_limits import guess_counts, know_browser

_QUIET_MESSAGES = ("account/messages/logged_in.txt", "account/messages/logged_out.txt")


class AccountAdapter(DefaultAccountAdapter):  # type: ignore[misc]
    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return bool(settings.SIGNUP_OPEN) and installation_owner() is not None

    @transaction.atomic
    def save_user(self, request: HttpRequest, user: User, form: Any, commit: bool = True) -> User:
        user.name = form.cleaned_data["name"]
        super().save_user(request, user, form)
        open_organization(Caller(user), user, form.cleaned_data["organization"])
        return user

    def authenticate(self, request: HttpRequest, **credentials: Any) -> User | None:
        """Counted before the check and given back after it, so that guesses sent together all count."""
        counts = guess_counts(request, credentials.get("email", ""))
        try:
            rate_limits.spend(request, counts)
        except rate_limits.TooFast as refusal:
            raise ValidationError(str(refusal), refusal.code) from None
        user: User | None = super().authenticate(request, **credentials)
        if user:
            rate_limits.refund(counts)
        return user

    def post_login(self, request: HttpRequest, user: User, **details: Any) -> HttpResponse:
        return know_browser(super().post_login(request, user, **details), user.email)

    def is_safe_url(self, url: str) -> bool:
        try:
            return bool(super().is_safe_url(url))
        except ValueError:  # allauth parses it unguarded, and `//[` is no address
            return False

    def clean_email(self, email: str) -> str:
        self._refuse_name_only()
        validate_text(email)  # Django lets a quoted address hold control characters
        return email

    def clean_password(self, password: str, user: User | None = None) -> str:
        self._refuse_name_only()
        validate_text(password)
        return str(super().clean_password(password, user))

    def _refuse_name_only(self) -> None:
        """An invitation is no way round a closed sign-up, and an organizer can sign such an account in."""
        user = getattr(self.request, "user", None)
        if isinstance(user, User) and name_only_account(user):
            raise ValidationError(gettext("A name-only account has no email or password. Sign out first."))

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **kwargs: Any
    ) -> None:
        if message_template not in _QUIET_MESSAGES:
            super().add_message(request, level, message_template, *args, **kwargs)

from typing import Any

from allauth.account import forms as allauth_forms
from allauth.core import context
from django import forms
from django.contrib.auth.password_validation import validate_password
from django.utils.translation import gettext_lazy as _

from apps.accounts import rate_limits
from apps.accounts.models import User
from apps.accounts.text import MAX_NAME_LENGTH, validate_name, validate_text
from apps.web.account.login_limits import forgive_guesses
from apps.web.writes import showing_refusal_in

_PASSWORD_HELP = _("At least 8 characters.")


class _Names(forms.Form):
    name = forms.CharField(
        label=_("Your name"),
        max_length=MAX_NAME_LENGTH,
        validators=[validate_name],
        widget=forms.TextInput({"autocomplete": "name", "autofocus": True}),
    )
    organization = forms.CharField(
        label=_("Shop or organization"),
        help_text=_("Shown as the organizer of your events. Leave it empty to use your name."),
        required=False,
        max_length=MAX_NAME_LENGTH,
        validators=[validate_name],
        widget=forms.TextInput({"autocomplete": "organization"}),
    )


class PasswordForm(forms.Form):
    password = forms.CharField(
        label=_("Password"),
        help_text=_PASSWORD_HELP,
        strip=False,
        validators=[validate_text, validate_password],
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


class OwnerForm(_Names, PasswordForm):
    email = forms.EmailField(
        label=_("Email"), help_text=_("You sign in with it."), max_length=254, validators=[validate_text]
    )
    field_order = ["name", "organization", "email", "password"]

    def unsaved_user(self) -> User:
        user = User(email=self.cleaned_data["email"].lower(), name=self.cleaned_data["name"])
        user.set_password(self.cleaned_data["password"])
        return user


class SignupForm(allauth_forms.SignupForm, _Names):  # type: ignore[misc]
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["password1"].help_text = _PASSWORD_HELP
        self.order_fields(["name", "organization", "email", "password1"])

    def clean(self) -> Any:
        request = context.request
        counts = [
            rate_limits.SIGN_UPS_FROM_A_BROWSER.of(rate_limits.browser_of(request)),
            rate_limits.SIGN_UPS_FROM_AN_ADDRESS.of(rate_limits.address_of(request)),
        ]
        with showing_refusal_in(self):
            rate_limits.spend(request, counts)
        return super().clean()


class ResetForm(allauth_forms.ResetPasswordForm):  # type: ignore[misc]
    def clean(self) -> Any:
        if email := self.cleaned_data.get("email"):
            counts = [
                rate_limits.RESETS_OF_AN_ACCOUNT.of(email.lower()),
                rate_limits.RESETS_FROM_AN_ADDRESS.of(rate_limits.address_of(context.request)),
            ]
            with showing_refusal_in(self):
                rate_limits.spend(context.request, counts)
        return super().clean()


class NewPasswordForm(allauth_forms.ResetPasswordKeyForm):  # type: ignore[misc]
    def save(self) -> None:
        super().save()
        forgive_guesses(context.request, self.user.email)


class TokenForm(forms.Form):
    name = forms.CharField(label=_("What it is for"), max_length=MAX_NAME_LENGTH)

import re

import pytest
from django.contrib.auth.hashers import make_password
from django.core.management import call_command
from django.test import Client

from apps.accounts.models import Installation, User
from apps.accounts.selectors import token_with_secret
from apps.events.callers import Caller
from apps.installation.organizations import home_organization, issue_token
from apps.web.account.links import owner_path
from tests.support.factories import PASSWORD, UserFactory

NEW = "an otter's new password"


def by_email(user, letters, monkeypatch):
    browser = Client()
    browser.post("/accounts/password/reset/", {"email": user.email})
    link = re.search(r"/accounts/password/reset/key/\S+", letters()[0].body)[0]
    browser.post(browser.get(link).url, {"password1": NEW, "password2": NEW})


def by_owner_link(user, letters, monkeypatch):
    home_organization()
    Installation.objects.update(owner=user)
    Client().post(owner_path(), {"password": NEW})


def by_account_page(user, letters, monkeypatch):
    (browser := Client()).force_login(user)
    browser.post("/accounts/password/change/", {"oldpassword": PASSWORD, "password1": NEW, "password2": NEW})


def by_command(user, letters, monkeypatch):
    monkeypatch.setattr("getpass.getpass", lambda *_, **__: NEW)
    call_command("changepassword", user.email)


@pytest.mark.parametrize("renew", [by_email, by_owner_link, by_account_page, by_command])
def test_a_new_password_revokes_that_accounts_tokens(db, letters, monkeypatch, renew):
    user, other = UserFactory(), UserFactory()
    secrets = [issue_token(Caller(who), who, "Scoreboard")[1] for who in (user, other)]
    renew(user, letters, monkeypatch)
    assert User.objects.get(pk=user.pk).check_password(NEW)
    assert [token_with_secret(secret) is not None for secret in secrets] == [False, True]


def test_a_sign_in_that_only_hashes_the_password_again_revokes_nothing(db):
    user = UserFactory()
    User.objects.update(password=(weak := make_password(PASSWORD, salt="short")))
    secret = issue_token(Caller(user), user, "Scoreboard")[1]
    Client().post("/accounts/login/", {"login": user.email, "password": PASSWORD})
    assert User.objects.get().password != weak
    assert token_with_secret(secret)

"""What Django, REST framework and allauth say reaches a Japanese reader in Japanese."""

import re
from pathlib import Path

import allauth
import django
import polib
import pytest
import rest_framework
from django.core import mail
from django.test import Client
from django.urls import reverse
from django.utils import translation
from django.utils.html import strip_tags
from rest_framework import serializers

from apps.web import library_messages
from tests.project.wording import JAPANESE, marked_in_python
from tests.support.factories import UserFactory

IN_JAPANESE = {"Accept-Language": "ja"}
FIELDS_IN_USE = sorted(
    {
        name
        for file in Path(library_messages.__file__).parents[1].glob("api/**/*.py")
        for name in re.findall(r"serializers\.(\w+Field)\(", file.read_text(encoding="utf-8"))
    }
)


def test_each_replaced_message_is_still_one_of_a_library():
    theirs = {
        entry.msgid
        for library in (django, allauth)
        for file in Path(library.__file__).parent.glob("**/ja/LC_MESSAGES/django.mo")
        for entry in polib.mofile(str(file))
    }
    for file in Path(rest_framework.__file__).parent.glob("*.py"):
        theirs |= {key.english for key in marked_in_python(file.read_text(encoding="utf-8"))}
    ours = {
        key.english for key in marked_in_python(Path(library_messages.__file__).read_text(encoding="utf-8"))
    }
    assert ours - theirs == set()


@pytest.mark.parametrize("name", FIELDS_IN_USE)
def test_each_error_of_an_api_field_has_its_japanese(name):
    kinds = getattr(serializers, name).mro()
    with translation.override("ja"):
        errors = [
            str(text) for kind in kinds for text in getattr(kind, "default_error_messages", {}).values()
        ]
    assert errors
    assert [text for text in errors if not re.search(JAPANESE, text)] == []


def english_in(text):
    return re.findall(r"[A-Za-z]+ [a-z]+", text)


@pytest.mark.django_db
@pytest.mark.parametrize("page", ["account_change_password", "account_email", "account_logout"])
def test_the_account_pages_are_in_japanese(page):
    client = Client(headers=IN_JAPANESE)
    client.force_login(UserFactory(name="あかね"))
    answer = client.get(reverse(page))
    assert answer.status_code == 200
    assert english_in(strip_tags(answer.text)) == []


@pytest.mark.django_db
def test_a_password_is_reset_in_our_own_words():
    client = Client(headers=IN_JAPANESE)
    sent = client.post(reverse("account_reset_password"), {"email": UserFactory().email}, follow=True)
    (letter,) = mail.outbox
    form = client.get(re.search(r"/accounts/password/reset/key/\S+", letter.body)[0]).url
    refused = client.post(form, {"password1": "1234", "password2": "1234"})
    assert "お心当たりがない場合" in letter.body
    assert "パスワードが短すぎます。8文字以上にしてください。" in refused.text
    assert english_in(" ".join([letter.subject, letter.body, strip_tags(sent.text + refused.text)])) == []

import pytest
from allauth.account.models import EmailAddress

from apps.accounts.models import User
from apps.accounts.selectors import office_of
from apps.events.callers import SYSTEM, Caller
from apps.installation.organizations import create_owner, home_organization
from apps.publisher import offices
from apps.rules.profiles import DEFAULT_PROFILE

pytestmark = pytest.mark.django_db


def new_user(name):
    user = User(email=f"{name}@example.org", name=name)
    user.set_unusable_password()
    return user


def as_owner():
    return lambda user: create_owner(SYSTEM, home_organization(), user, "Shop")


def as_publisher():
    as_owner()(owner := new_user("owner"))
    offices.name_publisher(Caller(owner), owner, DEFAULT_PROFILE.key, name="Publisher")
    office = office_of(DEFAULT_PROFILE.key)
    token = offices.first_member_token(office)
    return lambda user: offices.admit_member(SYSTEM, office.organization, token, user)


@pytest.mark.parametrize("prepare", [as_owner, as_publisher])
def test_an_account_and_its_address_are_saved_together_or_not_at_all(prepare, monkeypatch):
    create = prepare()
    with monkeypatch.context() as broken:
        broken.setattr(EmailAddress, "save", lambda *_, **__: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            create(new_user("otter"))
    assert not User.objects.filter(name="otter").exists()

    create(user := new_user("otter"))
    assert EmailAddress.objects.get(user=user, primary=True).email == "otter@example.org"

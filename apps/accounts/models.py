from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.utils.translation import gettext_lazy as _

from apps.accounts.text import MAX_NAME_LENGTH, validate_name


class User(AbstractBaseUser):
    email = models.EmailField(_("Email"), unique=True)
    name = models.CharField(_("Your name"), max_length=MAX_NAME_LENGTH, validators=[validate_name])
    is_active = models.BooleanField(default=True)
    is_demo = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    objects = BaseUserManager["User"]()

    USERNAME_FIELD = "email"

    def __str__(self) -> str:
        return self.name


class Organization(models.Model):
    """A shop, a club or a publisher. Its people and events are private to it."""

    name = models.CharField(_("Shop or organization"), max_length=MAX_NAME_LENGTH, validators=[validate_name])
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class Membership(models.Model):
    """A member is an organizer of each of the organization's events."""

    organization = models.ForeignKey(Organization, models.PROTECT, related_name="memberships")
    user = models.ForeignKey(User, models.PROTECT, related_name="memberships")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["organization", "user"], name="one_membership_a_user")]


class Installation(models.Model):
    """One row. Its organization holds what is imported, even before there is an owner."""

    organization = models.OneToOneField(Organization, models.PROTECT, related_name="+")
    owner = models.OneToOneField(User, models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_installation")]


class ApiToken(models.Model):
    """Acts as its user. Only a digest of the secret is kept."""

    user = models.ForeignKey(User, models.PROTECT, related_name="api_tokens")
    name = models.CharField(_("What it is for"), max_length=MAX_NAME_LENGTH, validators=[validate_name])
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True, blank=True)

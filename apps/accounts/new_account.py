from allauth.account.models import EmailAddress

from apps.accounts.models import User


def save_new_account(user: User) -> None:
    """With the row in which django-allauth keeps its address. Call it inside the gate's transaction."""
    user.full_clean()
    user.save()
    EmailAddress.objects.create(user=user, email=user.email, primary=True)

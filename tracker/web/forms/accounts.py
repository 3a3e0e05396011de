"""Django's own account forms, laid out as ours are."""

from django.contrib.auth import forms as auth

from tracker.models import User
from tracker.web.forms.base import PartForm


class SignInForm(auth.AuthenticationForm, PartForm):
    pass


class PasswordForm(auth.PasswordChangeForm, PartForm):
    pass


class NewAccountForm(auth.UserCreationForm, PartForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ("username",)

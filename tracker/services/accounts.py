"""Invitations and co-GMs, on a club's server."""

import hashlib
from datetime import timedelta

from django.conf import settings
from django.db import IntegrityError
from django.urls import reverse
from django.utils import timezone

from tracker.models import Campaign, Invitation, User
from tracker.models.campaigns import new_token
from tracker.services.writing import Rejected, writing

LASTS = timedelta(days=7)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


def invite(campaign: Campaign | None = None) -> str:
    """Returns the link."""
    token = new_token()
    with writing():
        Invitation.objects.filter(expires__lt=timezone.now()).delete()
        Invitation.objects.create(digest=_digest(token), campaign=campaign, expires=timezone.now() + LASTS)
    return settings.PUBLIC_URL + reverse("invitation", args=[token])


def open_invitation(token: str) -> Invitation | None:
    return Invitation.objects.filter(digest=_digest(token), expires__gt=timezone.now()).first()


def accept(invitation: Invitation, user: User) -> None:
    """Saves the user too, if the account is new."""
    try:
        with writing(invitation.campaign_id):
            if not Invitation.objects.filter(pk=invitation.pk).delete()[0]:
                raise Rejected("This invitation has just been used.")
            if user.pk is None:
                user.save()
            if invitation.campaign:
                invitation.campaign.memberships.get_or_create(user=user)
    except IntegrityError as error:
        raise Rejected("That name has just been taken. Pick another.") from error


def remove_gm(campaign: Campaign, user: User) -> None:
    """Open invitations go too, or they could let themselves back in."""
    with writing(campaign.pk):
        if not campaign.gms.exclude(pk=user.pk).exists():
            raise Rejected("A campaign needs at least one GM. Invite another first, or archive the campaign.")
        campaign.memberships.filter(user=user).delete()
        campaign.invitations.all().delete()

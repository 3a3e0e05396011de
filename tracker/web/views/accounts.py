"""Signing in, invitations and co-GMs. A laptop has none of these pages."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login, logout, update_session_auth_hash
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme

from tracker.models import User
from tracker.services import accounts
from tracker.services.writing import Rejected
from tracker.web import access
from tracker.web.forms.accounts import NewAccountForm, PasswordForm, SignInForm
from tracker.web.forms.base import PartForm
from tracker.web.views.shared import posted, saved

View = Callable[..., HttpResponse]


def hosted_only(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        if not settings.HOSTED:
            raise Http404
        return view(request, **kwargs)

    return guarded


@hosted_only
def sign_in(request: HttpRequest) -> HttpResponse:
    form = SignInForm(request, posted(request))
    if form.is_valid():
        login(request, form.get_user())
        onward = request.GET.get("next", "")
        return HttpResponseRedirect(onward) if url_has_allowed_host_and_scheme(onward, None) else redirect("home")
    return render(request, "form_page.html", {"title": "Sign in", "forms": [form], "verb": "Sign in"})


@hosted_only
def account(request: HttpRequest) -> HttpResponse:
    gm, action = access.gm(request), request.POST.get("do")
    if action == "sign-out":
        logout(request)
        return redirect("home")
    form = PasswordForm(gm, None if action else posted(request))
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is changed, and your other devices are signed out.")
        return redirect("account")
    context = {"title": gm.username, "forms": [form], "verb": "Change the password"}
    return render(
        request, "accounts/account.html", {**context, "link": accounts.invite() if action == "invite" else ""}
    )


@hosted_only
def invitation(request: HttpRequest, token: str) -> HttpResponse:
    invited = accounts.open_invitation(token)
    if invited is None:
        raise Http404
    onward = redirect("campaign", invited.campaign_id) if invited.campaign else redirect("home")
    context: dict[str, Any] = {
        "title": f"Join “{invited.campaign}” as a GM" if invited.campaign else "Make your account"
    }
    if isinstance(request.user, User) and invited.campaign:
        form = PartForm(posted(request))
        user = request.user
        if saved([form], lambda: accounts.accept(invited, user)):
            return onward
        return render(request, "form_page.html", {**context, "forms": [form], "verb": f"Join as {user.username}"})
    new = NewAccountForm(posted(request))
    if saved([new], lambda: accounts.accept(invited, new.save(commit=False))):
        login(request, new.instance, access.PASSWORD_BACKEND)
        return onward
    context |= {"forms": [new], "verb": "Make the account", "may_sign_in": bool(invited.campaign)}
    return render(request, "accounts/invitation.html", context)


@hosted_only
def gms(request: HttpRequest, pk: int) -> HttpResponse:
    campaign = access.campaign(request, pk)
    if leaving := next((gm for gm in campaign.gms.all() if str(gm.pk) == request.POST.get("remove")), None):
        try:
            accounts.remove_gm(campaign, leaving)
        except Rejected as rejection:
            messages.error(request, str(rejection))
        else:
            return redirect("home") if leaving == request.user else redirect("gms", pk)
    link = accounts.invite(campaign) if request.POST.get("do") == "invite" else ""
    return render(
        request, "accounts/gms.html", {"campaign": campaign, "gms": campaign.gms.order_by("username"), "link": link}
    )

"""Serving portraits to those who may see them."""

from django.http import Http404, HttpRequest, HttpResponse


def for_campaign(request: HttpRequest, pk: int, uid: str) -> HttpResponse:
    raise Http404


def for_gm(request: HttpRequest, pk: int, uid: str) -> HttpResponse:
    raise Http404


def for_seat(request: HttpRequest, pk: int, uid: str) -> HttpResponse:
    raise Http404


def for_table(request: HttpRequest, token: str, uid: str) -> HttpResponse:
    raise Http404


def as_player(request: HttpRequest, pk: int, uid: str) -> HttpResponse:
    raise Http404

"""Improvising a foe."""

from django.http import Http404, HttpRequest, HttpResponse


def quick(request: HttpRequest, pk: int) -> HttpResponse:
    raise Http404

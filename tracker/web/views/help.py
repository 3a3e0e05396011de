"""The manual, inside the app."""

from django.http import Http404, HttpRequest, HttpResponse


def page(request: HttpRequest, name: str = "manual") -> HttpResponse:
    raise Http404


def manifest(request: HttpRequest) -> HttpResponse:
    raise Http404

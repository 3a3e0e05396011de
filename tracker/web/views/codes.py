"""QR codes besides the invitation’s."""

from django.http import Http404, HttpRequest, HttpResponse


def tablet(request: HttpRequest, pk: int) -> HttpResponse:
    raise Http404


def switch_join_code(request: HttpRequest, pk: int) -> HttpResponse:
    raise Http404


def join_code(request: HttpRequest, token: str) -> HttpResponse:
    raise Http404

import ipaddress
import socket
from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.http.request import split_domain_port
from django.utils.deprecation import MiddlewareMixin

from tracker.engine.documents import Unreadable
from tracker.web.views.errors import explain

Handler = Callable[[HttpRequest], HttpResponse]

# Inline styles size the odds bars. No inline script is allowed.
POLICY = (
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)


def known_hosts_only(get_response: Handler) -> Handler:
    """A page on another site can point its own name at this machine. Refusing unknown names defeats that."""
    machine = socket.gethostname().lower()
    short = machine.partition(".")[0]
    names = {"localhost", machine, short, f"{short}.local", *settings.EXTRA_HOSTS}

    def middleware(request: HttpRequest) -> HttpResponse:
        host, _ = split_domain_port(request.META.get("HTTP_HOST") or request.META["SERVER_NAME"])
        if host in names or _is_ip_literal(host):
            return get_response(request)
        reason = "Roundkeeper does not answer to that name. Use its IP address, or add the name to ROUNDKEEPER_HOSTS."
        return HttpResponseBadRequest(reason, content_type="text/plain")

    return middleware


def _is_ip_literal(host: str) -> bool:
    try:
        ipaddress.ip_address(host.strip("[]"))
    except ValueError:
        return False
    return True


def strict_headers(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return middleware


class ExplainUnreadable(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        return (
            explain(request, "This cannot be opened", str(exception), 409)
            if isinstance(exception, Unreadable)
            else None
        )

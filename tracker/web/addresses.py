"""Where another device finds this server, for links and QR codes."""

from dataclasses import dataclass
from io import BytesIO

import segno
from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port
from django.utils.safestring import mark_safe

from tracker.live import network


@dataclass(frozen=True)
class Origins:
    # Never this machine's name for itself. Empty when it is on no network.
    for_codes: str
    # Off the network, a link still works on this machine.
    for_links: str
    # Whether the server listens where `for_codes` points.
    is_served: bool
    addresses: tuple[network.Address, ...] = ()
    chosen: network.Address | None = None


def origins(request: HttpRequest) -> Origins:
    """The address that `?address=` picks, or else the one that this request came to, or else the likeliest."""
    if settings.HOSTED:
        return Origins(settings.PUBLIC_URL, settings.PUBLIC_URL, is_served=True)
    served = network.served_addresses()
    addresses = served or network.phone_addresses()
    host, port = split_domain_port(request.get_host())
    chosen = min(addresses, key=lambda a: (a.ip != request.GET.get("address"), a.ip != host), default=None)
    for_codes = f"http://{chosen.ip}:{port or 80}" if chosen else ""
    for_links = for_codes if served else request.build_absolute_uri("/").rstrip("/")
    return Origins(for_codes, for_links, bool(served), tuple(addresses), chosen)


def qr_markup(link: str) -> str:
    return mark_safe(segno.make(link, error="m").svg_inline(omitsize=True, light="#fff", border=3))


def qr_file(link: str) -> bytes:
    segno.make(link, error="m").save(file := BytesIO(), kind="svg", omitsize=True, light="#fff", border=3)
    return file.getvalue()

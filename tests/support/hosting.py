"""PostgreSQL, and nginx with the configuration in the docs."""

import http.client
import os
import re
import shutil
import ssl
import subprocess
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

from tests.support.server import ROOT
from tests.support.wire import Visitor, eventually

ADMIN_URL = os.environ.get("ROUNDKEEPER_TEST_DATABASE_URL")
PASSWORD = "a long enough phrase"
needs_postgresql = pytest.mark.skipif(not ADMIN_URL, reason="ROUNDKEEPER_TEST_DATABASE_URL names no PostgreSQL server")


def url_of(database):
    return urlsplit(ADMIN_URL)._replace(path=database).geturl()


@contextmanager
def behind_nginx(folder, port, *servers):
    """Changed only in its ports and its certificate. Gives a function that makes a visitor."""
    nginx = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not nginx:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("This test needs nginx.")
    key, certificate = folder / "privkey.pem", folder / "fullchain.pem"
    subject = ["-subj", "/CN=club.example", "-keyout", key, "-out", certificate]
    subprocess.run(
        ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject], check=True, capture_output=True
    )
    site = re.search(r"```nginx\n(.*?)```", (ROOT / "docs" / "hosting.md").read_text(encoding="utf-8"), re.DOTALL)[1]
    site = site.replace("listen 443", f"listen 127.0.0.1:{port}").replace(
        "/etc/letsencrypt/live/club.example", str(folder)
    )
    site = site.replace("server 127.0.0.1:8742;", " ".join(f"server 127.0.0.1:{each.port};" for each in servers))
    folders = " ".join(f"{kind}_temp_path {folder};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid pid; events {{}} http {{ {folders} {site} }}"
    )
    process = subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "nginx.log"])
    trust = ssl.create_default_context(cafile=certificate)
    trust.check_hostname = False

    def visitor():
        person = Visitor(port, Host=f"club.example:{port}", Origin=f"https://club.example:{port}")
        person.connect = lambda: http.client.HTTPSConnection("127.0.0.1", port, timeout=30, context=trust)
        return person

    try:
        eventually((folder / "pid").exists)
        yield visitor
    finally:
        process.terminate()
        process.wait()

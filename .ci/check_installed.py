"""Starts an installed `roundkeeper` outside the checkout, and fetches its home page and that page's files."""

import re
import subprocess
import sys
import urllib.request
from urllib.parse import urljoin

program, folder = sys.argv[1:]
flags = ["--host", "127.0.0.1", "--port", "0", "--no-browser", "--data-dir", "installed-data"]
with subprocess.Popen([program, *flags], cwd=folder, stdout=subprocess.PIPE, text=True) as server:
    try:
        link = server.stdout.readline().removeprefix("GM link: ").strip()
        browser = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
        page = browser.open(link, timeout=30).read().decode()
        files = set(re.findall(r'"(/static/[^"]+)"', page))
        assert "Try Beyond" in page, page
        assert files, page
        for path in files:
            assert browser.open(urljoin(link, path), timeout=30).read(), path
    finally:
        server.terminate()
print(f"The installed wheel served its home page and {len(files)} static files.")

"""Starts Roundkeeper by the given command, opens a sample fight as the GM and as a player, and fetches help and files."""

import re
import subprocess
import sys
import urllib.request
from urllib.parse import urlencode, urljoin

folder, *command = sys.argv[1:]
flags = ["--host", "127.0.0.1", "--port", "0", "--no-browser", "--data-dir", "check-data"]
browser = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())


def fetch(path, data=None):
    return (
        browser.open(urljoin(link, path), data and urlencode(data).encode(), timeout=30).read().decode(errors="replace")
    )


def submit(path, page, **fields):
    return fetch(path, {"csrfmiddlewaretoken": re.search(r'"csrfmiddlewaretoken" value="(\w+)"', page)[1], **fields})


with subprocess.Popen([*command, *flags], cwd=folder, stdout=subprocess.PIPE, text=True) as server:
    try:
        link = next(line for line in server.stdout if line.startswith("GM link: ")).removeprefix("GM link: ").strip()
        home = fetch(link)
        fight = submit("/try/beyond/", home)
        join = re.search(r"/join/[\w-]+/", fetch("/campaigns/1/invite/"))[0]
        phone = submit(join, fetch(join), watch="1")
        assert "Next turn" in fight, fight
        assert "Turn order" in phone, phone
        manual = fetch("/help/")
        assert 'id="joining"' in fetch("/help/players/"), manual
        files = set(re.findall(r'"(/static/[^"]+)"', home + fight + phone + manual + fetch("/manifest.webmanifest")))
        assert files, home
        for path in (*files, "/help/?picture=images/gm.png"):
            assert fetch(path), path
    finally:
        server.terminate()
print(f"{command[-1]} served a fight to the GM and to a phone, with {len(files)} static files.")

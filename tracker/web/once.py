"""A form that is posted twice acts once, and both posts get the same answer.

The answers are files, and the lock is the system's. So every server process shares them, neither waits for the
database, and a crash leaves nothing locked.
"""

import json
import logging
import re
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

import filelock
from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.crypto import salted_hmac

from tracker.engine.documents import Frozen
from tracker.web.middleware import Handler
from tracker.web.views.errors import explain

logger = logging.getLogger(__name__)
_posts = count()

# A second post holds a thread for this long at most. Then its browser is told to keep asking.
WAIT_SECONDS = 1.0
KEPT_SECONDS = 24 * 60 * 60
MOST_FILES = 2000
# Looking through them all takes longer than most posts do, so only the first of every so many does it.
POSTS_A_SWEEP = 50
STILL_WORKING = "This was sent already, and Roundkeeper is still working on it."
NO_ANSWER = "Roundkeeper stopped before it could answer. Look whether that was saved before you send it again."


class _Answer(Frozen):
    # Its browser, with the cookies that it had before the answer and with those after.
    senders: tuple[str, str]
    status: int
    headers: dict[str, str]
    cookies: tuple[str, ...]
    text: str

    def response(self) -> HttpResponse:
        onward = self.headers.get("Location")
        response = HttpResponseRedirect(onward) if onward else HttpResponse(self.text)
        response.status_code = self.status
        for name, value in self.headers.items():
            response.headers[name] = value
        for cookie in self.cookies:
            response.cookies.load(cookie)
        return response


def answer_once(get_response: Handler) -> Handler:
    """It stands outside the sessions and the CSRF check, because a first post that signs in changes both."""

    def middleware(request: HttpRequest) -> HttpResponse:
        posting = request.method == "POST"
        key = _key(request) if posting else request.GET.get("answer", "")
        if not re.fullmatch("[0-9a-f]{40}", key):
            return get_response(request)
        file = settings.DATA_DIR / "answers" / key
        file.parent.mkdir(mode=0o700, exist_ok=True)
        lock = filelock.FileLock(file.with_suffix(".lock"), timeout=WAIT_SECONDS if posting else 0)
        if not (posting or file.exists() or Path(lock.lock_file).exists()):
            return get_response(request)
        try:
            lock.acquire()
        except filelock.Timeout:
            return _still_working(request, key)
        try:
            first = _read(file, request)
            # What ended in an error did nothing, and can be tried again.
            if first and (first.status < 400 or not posting):
                return first.response()
            if not posting:
                return explain(request, "There is no answer", NO_ANSWER, 409)
            response = get_response(request)
            if not response.streaming:
                _keep(file, request, response)
            return response
        finally:
            lock.release()

    return middleware


def _digest(*parts: object) -> str:
    return salted_hmac(__name__, json.dumps(parts), algorithm="sha256").hexdigest()[:40]


def _key(request: HttpRequest) -> str:
    """A form that was changed and sent again is another post, or what was typed in between would be lost."""
    if not request.POST.get("once"):
        return ""
    files = [(upload.name, upload.size) for name in request.FILES for upload in request.FILES.getlist(name)]
    return _digest(request.get_full_path(), sorted(request.POST.lists()), files)


def _sender(cookies: dict[str, str]) -> str:
    return _digest(*(cookies.get(name, "") for name in (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME)))


def _read(file: Path, request: HttpRequest) -> _Answer | None:
    try:
        answer = _Answer.model_validate_json(file.read_bytes())
    except (FileNotFoundError, ValueError):
        return None
    return answer if _sender(request.COOKIES) in answer.senders else None


def _keep(file: Path, request: HttpRequest, response: HttpResponse) -> None:
    given = {name: cookie.value for name, cookie in response.cookies.items()}
    try:
        answer = _Answer(
            senders=(_sender(request.COOKIES), _sender(request.COOKIES | given)),
            status=response.status_code,
            headers=dict(response.headers),
            cookies=tuple(cookie.OutputString() for cookie in response.cookies.values()),
            text=response.content.decode(),
        )
        file.write_bytes(answer.model_dump_json().encode())
        if next(_posts) % POSTS_A_SWEEP == 0:
            _forget_old(file.parent)
    except (OSError, UnicodeDecodeError) as error:
        # The post itself has been carried out, and must not be reported as a failure.
        logger.warning("Could not keep the answer to a form: %s", error)


def _forget_old(folder: Path) -> None:
    dated = []
    for file in folder.iterdir():
        with suppress(FileNotFoundError):
            dated.append((file.stat().st_mtime, file))
    for position, (written, file) in enumerate(sorted(dated, reverse=True)):
        if position >= MOST_FILES or written < time.time() - KEPT_SECONDS:
            file.unlink(missing_ok=True)


def _still_working(request: HttpRequest, key: str) -> HttpResponse:
    if request.headers.get("HX-Request"):
        return explain(request, "Still working", STILL_WORKING, 409)
    query = request.GET.copy()
    query["answer"] = key
    response = render(request, "working.html", {"reason": STILL_WORKING}, status=202)
    response.headers["Refresh"] = f"1; url=?{query.urlencode()}"
    return response

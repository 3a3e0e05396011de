"""A form that is posted twice acts once, and both posts get the same answer.

The answers and their locks are in the scratch store, so every server process shares them.
"""

import json
import logging
import re
from contextlib import ExitStack
from itertools import count

from django.conf import settings
from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.crypto import salted_hmac

from tracker.engine.documents import Frozen
from tracker.services.scratch import Busy, Scratch, scratch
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
        answers = scratch("answers")
        with ExitStack() as stack:
            try:
                if not posting and answers.get(key) is None:
                    return get_response(request)
                stack.enter_context(answers.locked(key, WAIT_SECONDS if posting else 0))
                first = _read(answers.get(key), request)
                if posting and first is None:
                    # So that a browser which is told to keep asking learns of a crash.
                    answers.put(key)
            except Busy:
                return _still_working(request, key)
            except (OSError, DatabaseError):
                # The view will meet the same fault if it matters, and says what it is.
                return get_response(request)
            # What ended in an error did nothing, and can be tried again.
            if first and (first.status < 400 or not posting):
                return first.response()
            if not posting:
                return explain(request, "There is no answer", NO_ANSWER, 409)
            response = get_response(request)
            if not response.streaming:
                _keep(answers, key, request, response)
            return response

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


def _read(stored: bytes | None, request: HttpRequest) -> _Answer | None:
    try:
        answer = _Answer.model_validate_json(stored or b"")
    except ValueError:
        return None
    return answer if _sender(request.COOKIES) in answer.senders else None


def _keep(answers: Scratch, key: str, request: HttpRequest, response: HttpResponse) -> None:
    given = {name: cookie.value for name, cookie in response.cookies.items()}
    try:
        answer = _Answer(
            senders=(_sender(request.COOKIES), _sender(request.COOKIES | given)),
            status=response.status_code,
            headers=dict(response.headers),
            cookies=tuple(cookie.OutputString() for cookie in response.cookies.values()),
            text=response.content.decode(),
        )
        answers.put(key, answer.model_dump_json().encode())
        if next(_posts) % POSTS_A_SWEEP == 0:
            answers.forget(KEPT_SECONDS, keep=MOST_FILES)
    except (OSError, DatabaseError, UnicodeDecodeError) as error:
        # The post itself has been carried out, and must not be reported as a failure.
        logger.warning("Could not keep the answer to a form: %s", error)


def _still_working(request: HttpRequest, key: str) -> HttpResponse:
    if request.headers.get("HX-Request"):
        return explain(request, "Still working", STILL_WORKING, 409)
    query = request.GET.copy()
    query["answer"] = key
    response = render(request, "working.html", {"reason": STILL_WORKING}, status=202)
    response.headers["Refresh"] = f"1; url=?{query.urlencode()}"
    return response

"""Django's own sessions and passwords, with the two queries that each of a GM's presses makes written out."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.utils import timezone

from tracker.models import User
from tracker.models.rows import columns, select


class SessionStore(db.SessionStore):
    """Its name salts the stored data, and so has to be Django's."""

    def load(self) -> dict[str, Any]:
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        sql = "SELECT session_data FROM django_session WHERE session_key = %s AND expire_date > %s"
        found = select(sql, self.session_key, now)
        return self.decode(found[0][0]) if found else super().load()


class PasswordBackend(ModelBackend):
    def authenticate(self, *args: Any, **kwargs: Any) -> Any:
        if user := super().authenticate(*args, **kwargs):
            return user
        # Django's own backend is listed next, for older sessions, and would only hash the password again.
        raise PermissionDenied

    def get_user(self, user_id: Any) -> User | None:
        found = select(f"SELECT {columns(User)} FROM tracker_user WHERE id = %s AND is_active", user_id)
        return columns(User).record(found[0]) if found else None

import atexit
import os
import shutil
import tempfile

# The tests must never touch the user's own data.
os.environ["ROUNDKEEPER_DATA_DIR"] = tempfile.mkdtemp(prefix="roundkeeper-tests-")
atexit.register(shutil.rmtree, os.environ["ROUNDKEEPER_DATA_DIR"], ignore_errors=True)
os.environ.pop("ROUNDKEEPER_URL", None)
os.environ["DATABASE_URL"] = os.environ.get("ROUNDKEEPER_TEST_DATABASE_URL", "")

from tracker.settings import *  # noqa: F403
from tracker.settings import STORAGES

EXTRA_HOSTS = ["testserver"]
STORAGES = {**STORAGES, "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}}
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

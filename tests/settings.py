import atexit
import os
import shutil
import tempfile

# The tests must never touch the user's own data.
os.environ["ROUNDKEEPER_DATA_DIR"] = tempfile.mkdtemp(prefix="roundkeeper-tests-")
atexit.register(shutil.rmtree, os.environ["ROUNDKEEPER_DATA_DIR"], ignore_errors=True)

from tracker.settings import *  # noqa: F403
from tracker.settings import STORAGES

EXTRA_HOSTS = ["testserver"]
STORAGES = {**STORAGES, "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"}}

"""One strict settings file. What varies comes from the data folder and the environment."""

import hashlib
import os
from datetime import datetime

from tracker.engine import limits
from tracker.paths import ASSETS, data_dir, stored_secret

DATA_DIR = data_dir()
SECRET_KEY = stored_secret(DATA_DIR / "secret-key")
DEBUG = False

# Django cannot say "any IP literal", so `tracker.web.middleware.known_hosts_only` checks the host instead.
ALLOWED_HOSTS = ["*"]
EXTRA_HOSTS = os.environ.get("ROUNDKEEPER_HOSTS", "").lower().replace(",", " ").split()

INSTALLED_APPS = [
    "tracker",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django_htmx",
    "crispy_forms",
    "crispy_bootstrap5",
]
MIDDLEWARE = [
    "tracker.web.middleware.known_hosts_only",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "tracker.web.middleware.strict_headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "tracker.web.middleware.ExplainUnreadable",
]
ROOT_URLCONF = "tracker.web.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
            ],
            "builtins": ["django.templatetags.static", "tracker.web.tags"],
        },
    }
]

DATABASES = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "roundkeeper.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL",
            "transaction_mode": "IMMEDIATE",
            "timeout": 10,
        },
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
AUTH_USER_MODEL = "tracker.User"

# Cookies ignore the port, so two installs on one laptop would otherwise sign each other out.
COOKIE_SUFFIX = hashlib.sha256(os.fsencode(DATA_DIR)).hexdigest()[:8]
SESSION_COOKIE_NAME = f"roundkeeper_{COOKIE_SUFFIX}"
SESSION_COOKIE_AGE = 365 * 24 * 60 * 60
CSRF_FAILURE_VIEW = "tracker.web.views.errors.form_expired"
# Browsers log an error for this header on plain http.
SECURE_CROSS_ORIGIN_OPENER_POLICY = None
DATA_UPLOAD_MAX_MEMORY_SIZE = limits.REQUEST_BYTES
FILE_UPLOAD_TEMP_DIR = DATA_DIR
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000

STATIC_URL = "/static/"
STATIC_ROOT = DATA_DIR / "static"
STATICFILES_DIRS = [ASSETS / "static"]
STATICFILES_FINDERS = ["django.contrib.staticfiles.finders.FileSystemFinder"]
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "tracker.web.storage.ModuleAwareStorage"},
}

CRISPY_ALLOWED_TEMPLATE_PACKS = "bootstrap5"
CRISPY_TEMPLATE_PACK = "bootstrap5"

USE_I18N = False
USE_TZ = True
TIME_ZONE = "UTC"
# Read now, before Django sets the whole process to UTC.
LOCAL_ZONE = datetime.now().astimezone().tzinfo

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"console": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    # A 404's warning would print the mistyped half of a secret link.
    "loggers": {"django": {"handlers": [], "level": "ERROR"}},
}

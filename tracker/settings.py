"""One strict settings file. What varies comes from the data folder and the environment."""

import hashlib
import os
import warnings
from datetime import datetime, timedelta, tzinfo
from importlib.util import find_spec
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
import tzlocal

from tracker.engine import limits
from tracker.paths import ASSETS, data_dir, stored_secret

DATA_DIR = data_dir()
# Servers on several machines are all given the same one.
SHARED_KEY = os.environ.get("ROUNDKEEPER_SECRET_KEY", "").strip()
if 0 < len(SHARED_KEY) < 50:
    raise SystemExit("ROUNDKEEPER_SECRET_KEY needs 50 characters or more. This makes one: openssl rand -hex 32")
SECRET_KEY = SHARED_KEY or stored_secret(DATA_DIR / "secret-key")
DEBUG = False

# A club's server has a public address, and accounts in place of the GM link.
PUBLIC_URL = os.environ.get("ROUNDKEEPER_URL", "").strip().rstrip("/")
HOSTED = bool(PUBLIC_URL)
_public = urlsplit(PUBLIC_URL)
if HOSTED and (_public.scheme not in ("http", "https") or not _public.hostname or _public.path):
    raise SystemExit(
        f"ROUNDKEEPER_URL must be an address with no path, such as https://club.example, and is “{PUBLIC_URL}”."
    )
TRUSTED_PROXIES = os.environ.get("ROUNDKEEPER_PROXIES", "127.0.0.1,::1")

# Django cannot say "any IP literal", so `tracker.web.middleware.known_hosts_only` checks the host instead.
ALLOWED_HOSTS = ["*"]
EXTRA_HOSTS = os.environ.get("ROUNDKEEPER_HOSTS", "").lower().replace(",", " ").split() + (
    [_public.hostname] if _public.hostname else []
)

INSTALLED_APPS = [
    "tracker",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "django_htmx",
    "crispy_forms",
    "crispy_bootstrap5",
]
MIDDLEWARE = [
    *(["tracker.web.middleware.log_requests"] if HOSTED else []),
    "tracker.web.middleware.known_hosts_only",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "tracker.web.middleware.strict_headers",
    "tracker.web.once.answer_once",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "tracker.web.middleware.gms_time_zone",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "tracker.web.middleware.ExplainFaults",
    "axes.middleware.AxesMiddleware",
]
WHITENOISE_ALLOW_ALL_ORIGINS = False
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
                "tracker.web.middleware.hosting",
            ],
            "builtins": ["django.templatetags.static", "tracker.web.tags"],
        },
    }
]

DATABASES: dict[str, Any] = {
    "default": {
        "ENGINE": "django.db.backends.sqlite3",
        "NAME": DATA_DIR / "roundkeeper.sqlite3",
        "CONN_MAX_AGE": None,
        "OPTIONS": {
            # Without fullfsync, macOS confirms a write that is still in the disk's cache.
            # Each thread's page cache is emptied whenever another writes, so a large one only takes memory.
            "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; PRAGMA cache_size=-400",
            "transaction_mode": "IMMEDIATE",
            # Shorter than the browser waits, so that it gets the reason.
            "timeout": 4,
        },
    }
}
if _database_url := os.environ.get("DATABASE_URL", "").strip():
    if not _database_url.startswith(("postgres://", "postgresql://")):
        raise SystemExit(
            "DATABASE_URL must start with postgres://. Leave it unset for SQLite, which needs no setting up."
        )
    if find_spec("psycopg") is None:
        raise SystemExit("PostgreSQL needs one more library. Install Roundkeeper with: pip install '.[postgres]'")
    try:
        DATABASES = {"default": dj_database_url.parse(_database_url, conn_max_age=None, conn_health_checks=True)}
    except ValueError:
        raise SystemExit("DATABASE_URL cannot be read. Percent-encode any punctuation in its password.") from None
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
AUTH_USER_MODEL = "tracker.User"
AUTHENTICATION_BACKENDS = [
    "axes.backends.AxesStandaloneBackend",
    "tracker.web.sessions.PasswordBackend",
    "django.contrib.auth.backends.ModelBackend",
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
# By both, so that a stranger cannot lock a GM out, and one clumsy member cannot lock out the club's Wi-Fi.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
# Otherwise each try during the wait would start it again.
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_CALLABLE = "tracker.web.views.errors.locked_out"

SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _public.scheme == "https"
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = SECURE_SSL_REDIRECT
SECURE_HSTS_SECONDS = 30 * 24 * 60 * 60 if SECURE_SSL_REDIRECT else 0
SECURE_SSL_HOST = _public.netloc or None
SECURE_REDIRECT_EXEMPT = [r"^health/$"]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if HOSTED else []

# Cookies ignore the port, so two installs on one laptop would otherwise sign each other out.
COOKIE_SUFFIX = hashlib.sha256(os.fsencode(SHARED_KEY or DATA_DIR)).hexdigest()[:8]
SESSION_COOKIE_NAME = f"roundkeeper_{COOKIE_SUFFIX}"
SESSION_ENGINE = "tracker.web.sessions"
SESSION_COOKIE_AGE = 365 * 24 * 60 * 60
CSRF_FAILURE_VIEW = "tracker.web.views.errors.form_expired"
# Browsers log an error for this header on plain http.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if SECURE_SSL_REDIRECT else None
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
# Both are read now, before Django sets the whole process to UTC.
TZ_AT_START = os.environ.get("TZ")
try:
    with warnings.catch_warnings(action="ignore"):
        LOCAL_ZONE: tzinfo | None = tzlocal.get_localzone()
except (LookupError, ValueError, OSError):
    # A zone with no name, such as TZ=CET-1, is no reason not to start.
    LOCAL_ZONE = datetime.now().astimezone().tzinfo

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"()": "tracker.logs.WithoutSecrets", "fmt": "%(asctime)s %(levelname)s %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        # A 404's warning would print the mistyped half of a secret link.
        "django": {"handlers": [], "level": "ERROR"},
        # What someone types as a name is sometimes their password. The request's own line shows a failed sign-in.
        "axes": {"level": "ERROR"},
        "tracker": {"level": "INFO" if HOSTED else "WARNING"},
    },
}

"""The one settings file. Everything that differs between installs comes from the environment."""

import os
from pathlib import Path

from django.utils.csp import CSP
from platformdirs import user_data_path

from knowzones.errors import InputError
from knowzones.reports.assets import plotly_folder

from . import environment
from .secret import secret_key_in

ROOT = Path(__file__).resolve().parent.parent
DATA_DIR = Path(os.environ.get("KNOWZONES_DATA_DIR") or user_data_path("knowzones")).absolute()
try:
    DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
except OSError as error:
    raise InputError(f"cannot be the data folder: {error.strerror}", file=str(DATA_DIR)) from error

SECRET_KEY = os.environ.get("KNOWZONES_SECRET_KEY") or secret_key_in(DATA_DIR)
DEBUG = False

_site = environment.site()
PUBLIC_URL = _site.origin
ALLOWED_HOSTS = [*environment.LOOPBACK_HOSTS, *filter(None, [_site.host])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
# The web server believes X-Forwarded-For and X-Forwarded-Proto from this address alone.
TRUSTED_PROXY = os.environ.get("KNOWZONES_TRUSTED_PROXY") or "127.0.0.1"
PROXY_COUNT = environment.positive("KNOWZONES_PROXY_COUNT", 1)
if PUBLIC_URL.startswith("https:"):
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = True
    # With this prefix, no other host of the university's domain can plant a session.
    SESSION_COOKIE_NAME = "__Host-sessionid"
# Joining the browsers' HSTS preload list is hard to undo, and is for the domain's owner to decide.
SILENCED_SYSTEM_CHECKS = ["security.W021"]

# No inline script or style, and nothing from another host.
SECURE_CSP = {
    "default-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:", "blob:"],
    "object-src": [CSP.NONE],
    "base-uri": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}

_smtp = environment.smtp()
SENDS_EMAIL = bool(_smtp)
MAILERS = {"default": {"OPTIONS": _smtp | {"timeout": 20}}}
DEFAULT_FROM_EMAIL = os.environ.get("KNOWZONES_EMAIL_FROM") or f"knowzones@{_site.host}"

INSTALLED_APPS = [
    "knowzones.apps.courses",
    "knowzones.apps.accounts",
    "knowzones.apps.jobs",
    "knowzones.apps.graphs",
    "knowzones.apps.exams",
    "knowzones.apps.responses",
    "knowzones.apps.scans",
    "knowzones.apps.grading",
    "knowzones.apps.inference",
    "knowzones.apps.comparisons",
    "knowzones.apps.dashboards",
    "knowzones.apps.planning",
    "knowzones.apps.validation",
    "knowzones.apps.privacy",
    "knowzones.apps.demo",
    "knowzones.apps.rest",
    "knowzones.config",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.forms",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django_htmx",
    "drf_spectacular_sidecar",
    *os.environ.get("KNOWZONES_EXTRA_APPS", "").split(),
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "knowzones.apps.courses.middleware.no_caching",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "knowzones.apps.courses.middleware.SignInRequired",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "knowzones.apps.jobs.middleware.ExplainRefusal",
    "knowzones.apps.privacy.recording.audit",
]
# An upload's preview posts a field for each maximum, and two for each rubric item.
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000
FORM_RENDERER = "knowzones.apps.courses.rendering.FormRenderer"
ROOT_URLCONF = "knowzones.config.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ROOT / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "knowzones.apps.accounts.context.ways_in",
            ]
        },
    }
]

if _postgresql := environment.database():
    DATABASES = {"default": _postgresql}
else:
    _database = DATA_DIR / "knowzones.sqlite3"
    if not _database.exists():
        _database.touch(mode=0o600)  # The folder may be one that others can read.
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": str(_database),
            "CONN_MAX_AGE": 600,  # A new connection reads the whole schema again.
            # On SQLite's defaults, a web process and a worker fail each other's transactions.
            "OPTIONS": {
                "transaction_mode": "IMMEDIATE",
                "timeout": 20,
                "init_command": "PRAGMA journal_mode=WAL;",
            },
        }
    }

JOBS_EACH = environment.positive("KNOWZONES_JOBS_EACH", 10)
JOB_MINUTES = environment.positive("KNOWZONES_JOB_MINUTES", 480.0)
JOB_MEGABYTES = environment.positive("KNOWZONES_JOB_MEGABYTES", 4096.0)
# A running job that has been silent this long has lost its worker.
JOB_LEASE_SECONDS = environment.positive("KNOWZONES_JOB_LEASE_SECONDS", 15.0)
REDIS_URL = os.environ.get("REDIS_URL", "")
CELERY_BROKER_URL = REDIS_URL
CELERY_BROKER_TRANSPORT_OPTIONS = {
    # A message names a row of one database, so installs that share a Redis keep theirs apart.
    "global_keyprefix": f"knowzones:{DATABASES['default']['NAME']}:",
    "socket_connect_timeout": 2,
    "socket_timeout": 5,
}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
# Recovery is the sweeper's. Acknowledged late, a job past the visibility timeout starts twice.
CELERY_TASK_ACKS_LATE = False
# Celery would connect to the database anew for each job, and a search has hundreds of short ones.
CELERY_DB_REUSE_MAX = 1000
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_PREFETCH_MULTIPLIER = 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False

# With DEBUG off, Django would only mail its errors to administrators, of whom there are none.
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "private": {
            "class": "knowzones.config.logs.PrivateFormatter",
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "private"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "waitress.queue": {"level": "ERROR"},
    },
}

AUTH_USER_MODEL = "courses.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}", "OPTIONS": options}
    for name, options in {
        "MinimumLengthValidator": {"min_length": 10},
        "UserAttributeSimilarityValidator": {"user_attributes": ["email", "name"]},
        "CommonPasswordValidator": {},
        "NumericPasswordValidator": {},
    }.items()
] + [{"NAME": "knowzones.config.passwords.EndOtherWaysIn", "OPTIONS": {}}]
AUTHENTICATION_BACKENDS = ["knowzones.apps.accounts.throttling.ThrottledPasswords"]
PASSWORD_RESET_TIMEOUT = 24 * 3600
IDENTITY_PROVIDER = environment.identity_provider()
LOGIN_URL = "courses:sign-in"
LOGIN_REDIRECT_URL = "courses:home"

API_CALLS_A_MINUTE = {  # For each user. Work is uploading, previewing or starting a job.
    "requests": environment.positive("KNOWZONES_API_CALLS", 1200),
    "work": environment.positive("KNOWZONES_API_WORK", 60),
}
REST_FRAMEWORK = {
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "URL_FORMAT_OVERRIDE": None,  # `?format=` names a download's format, not a renderer.
}
SPECTACULAR_SETTINGS = {
    "TITLE": "KnowZones",
    "DESCRIPTION": "Make a token under Your account, and give it to Authorize to try a call.",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "COMPONENT_SPLIT_PATCH": False,  # A PATCH has a shape of its own, which says what is required.
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "PATH_CONVERTER_OVERRIDES": {"id": int},
    # By default each set of choices is named after its field, and many fields are called `kind`.
    "POSTPROCESSING_HOOKS": ["drf_spectacular.hooks.postprocess_schema_enum_id_removal"],
    "SORT_OPERATIONS": False,
}

TIME_ZONE = environment.time_zone()
STATIC_URL = "/static/"
STATICFILES_DIRS = [ROOT / "static", ("plotly", plotly_folder())]
# Files are served from where they are installed, so there is no collectstatic step.
WHITENOISE_USE_FINDERS = True

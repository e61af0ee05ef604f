"""Django's settings. `settings_for` adds those that depend on where and how a club runs."""

from typing import Any
from urllib.parse import urlsplit

INSTALLED_APPS = [
    "game.club",
    "django.contrib.admin.apps.SimpleAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]
# These serve only the organiser's pages. The public ones are Jinja2 templates in `assets`.
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword")
]
ROOT_URLCONF = "game.club.urls"
STATIC_URL = "/static/"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
# A session lives in the server's memory, so neither the database nor a backup holds one.
SESSION_ENGINE = "django.contrib.sessions.backends.cache"
TIME_ZONE = "UTC"
USE_I18N = False
LOGGING_CONFIG = None

_YEAR = 365 * 24 * 3600


def settings_for(database: Any, secret_key: str, host: str, public_url: str) -> dict[str, Any]:
    """Return all the settings for a club that listens on `host`.

    With a `public_url`, the club is behind a proxy that serves that address over TLS.
    """
    chosen = {name: value for name, value in globals().items() if name.isupper() and name[0] != "_"}
    chosen |= {"DATABASES": {"default": database}, "SECRET_KEY": secret_key}
    if public_url:
        return chosen | {
            "ALLOWED_HOSTS": [urlsplit(public_url).hostname],
            "CSRF_TRUSTED_ORIGINS": [public_url],
            "CSRF_COOKIE_SECURE": True,
            "SESSION_COOKIE_SECURE": True,
            "SECURE_SSL_REDIRECT": True,
            "SECURE_HSTS_SECONDS": _YEAR,
            "SECURE_HSTS_INCLUDE_SUBDOMAINS": True,
            "SECURE_HSTS_PRELOAD": True,
        }
    # On loopback, refusing other names keeps out a web page that has pointed its own name here.
    loopback = ["localhost", "127.0.0.1", "[::1]"]
    return chosen | {"ALLOWED_HOSTS": loopback if host in (*loopback, "::1") else ["*"]}

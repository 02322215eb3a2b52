"""`threadline token`: prints a signed token for a user."""

from argparse import Namespace
from datetime import timedelta

from app.access import tokens
from app.access.authenticator import apply_settings
from app.cli.environment import prepared, with_services
from app.domain.accounts.identity import DEFAULT_SITE, Role, Site
from app.domain.errors import SetupError
from app.embedded.data_dir import jwt_secret
from app.settings import Settings

_MAX_DAYS = 36_500


def run(settings: Settings, arguments: Namespace) -> None:
    print(signed_token(settings, arguments))


def signed_token(settings: Settings, arguments: Namespace) -> str:
    if not 0 < arguments.days <= _MAX_DAYS:
        raise SetupError(f"--days: must be above 0 and at most {_MAX_DAYS}")
    site = _site(settings, arguments.site)
    name, lifetime = arguments.name or arguments.user, timedelta(days=arguments.days)
    return tokens.sign(site, arguments.user, name, Role(arguments.role), lifetime, arguments.email)


def _site(settings: Settings, slug: str) -> Site:
    if slug == DEFAULT_SITE:
        # The default site's keys are all in the settings, so no database need be started.
        settings = settings.model_copy(update={"jwt_secret": jwt_secret(settings)})
        return apply_settings(Site(id=0, slug=slug, jwt_secret=""), settings)
    with prepared(settings) as ready:
        return with_services(ready, lambda services: services.auth.site(slug))

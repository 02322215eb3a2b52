"""`threadline admin`: prints a sign-in link to the console."""

from argparse import Namespace
from urllib.parse import urlencode

from app.cli.token import signed_token
from app.domain.accounts.identity import DEFAULT_SITE
from app.settings import Settings


def run(settings: Settings, arguments: Namespace) -> None:
    site = {} if arguments.site == DEFAULT_SITE else {"site": arguments.site}
    # The token goes in the URL's fragment, which reaches no server and no log.
    fragment = urlencode(site | {"token": signed_token(settings, arguments)})
    print(f"{(arguments.url or settings.base_url).rstrip('/')}/admin#{fragment}")

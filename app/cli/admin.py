"""`threadline admin`"""

from argparse import Namespace
from urllib.parse import urlencode

from app.cli.token import signed_token
from app.domain.accounts.identity import DEFAULT_SITE
from app.settings import Settings


def run(settings: Settings, arguments: Namespace) -> None:
    site = {} if arguments.site == DEFAULT_SITE else {"site": arguments.site}
    # In the fragment, which reaches no server and no log.
    fragment = urlencode(site | {"token": signed_token(settings, arguments)})
    print(f"{(arguments.url or settings.base_url).rstrip('/')}/admin#{fragment}")

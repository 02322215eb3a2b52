"""The `threadline` command."""

import logging
import signal
import sys
from importlib import import_module

from app.cli.arguments import parse_arguments
from app.domain.errors import SetupError, ThreadlineError
from app.settings import Settings, load_settings

LOG_FORMAT = "%(asctime)s %(levelname)s %(message)s"


def main() -> None:
    arguments = parse_arguments()
    # Like Ctrl-C, so that the embedded servers are stopped before the process ends.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        flags = {
            name: value for name, value in vars(arguments).items() if name in Settings.model_fields
        }
        settings = load_settings(**flags)
        logging.basicConfig(format=LOG_FORMAT, level=settings.log_level.upper())
        # Imported late, because `token` need not wait for the schema to be built.
        import_module(f"app.cli.{arguments.module}").run(settings, arguments)
    except (SetupError, ThreadlineError, OSError, UnicodeError) as error:
        sys.exit("threadline: " + " ".join(str(error).split()))
    except KeyboardInterrupt:
        sys.exit(130)

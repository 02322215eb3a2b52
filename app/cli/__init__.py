"""The `threadline` command."""

import gc
import signal
import sys
from importlib import import_module
from types import ModuleType

from app.cli.arguments import parse_arguments
from app.domain.errors import SetupError, ThreadlineError
from app.settings import Settings, load_settings
from app.telemetry import logs


def main() -> None:
    arguments = parse_arguments()
    # Treat SIGTERM like Ctrl-C, so that the embedded servers are stopped before the process ends.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        flags = {
            name: value for name, value in vars(arguments).items() if name in Settings.model_fields
        }
        settings = load_settings(**flags)
        logs.set_up(settings)
        _import_command(arguments.module).run(settings, arguments)
    except (SetupError, ThreadlineError, OSError, UnicodeError) as error:
        sys.exit("threadline: " + " ".join(str(error).split()))
    except KeyboardInterrupt:
        sys.exit(130)


def _import_command(name: str) -> ModuleType:
    """Imports only the chosen command, so that `token` need not wait for the schema to be built."""
    # Imports leave little garbage, and looking for it takes a quarter of their time.
    gc.disable()
    try:
        return import_module(f"app.cli.{name}")
    finally:
        gc.freeze()
        gc.enable()

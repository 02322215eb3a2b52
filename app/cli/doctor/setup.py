"""The doctor's checks for settings that are valid but may still be wrong."""

import asyncio
import os
from ipaddress import ip_network
from pathlib import Path

from app.access.tokens import MIN_SAFE_SECRET_LENGTH
from app.cli.doctor.context import CheckSkipped, DiagnosisContext, Finding, fail, ok, warn
from app.delivery import smtp
from app.embedded.data_dir import SECRET_FILE
from app.settings import ENV_PREFIX, Settings, has_classifier
from app.telemetry.exceptions import describe
from app.web.demo import is_loopback


async def settings(context: DiagnosisContext) -> Finding:
    config = context.settings
    known = {ENV_PREFIX + name.upper() for name in Settings.model_fields}
    if unknown := sorted({name for name in os.environ if name.startswith(ENV_PREFIX)} - known):
        return warn(f"No such setting: {', '.join(unknown)}", "Check the spelling")
    if config.demo:
        return warn("DEMO lets anybody on this machine be an admin", "Turn it off in production")
    if not config.rate_limits:
        return warn("RATE_LIMITS is off", "Turn it on, except for a load test")
    if config.jwks_url and config.jwks_url.startswith("http://"):
        return warn("JWKS_URL is plain HTTP, so its keys can be replaced on the way", "Use HTTPS")
    if config.metrics_port is not None and not is_loopback(config.metrics_host):
        return warn("Other machines can read the metrics", "Keep METRICS_PORT off the internet")
    return ok("All are valid")


async def secret(context: DiagnosisContext) -> Finding:
    config, file = context.settings, context.settings.data_dir / SECRET_FILE
    key = config.jwt_secret
    if not key and not file.exists():
        return ok("One will be generated. Servers on several machines need the same JWT_SECRET")
    if not key and file.stat().st_mode & 0o077:
        return fail(f"Other users can read {file}", "Run `chmod 600` on it, and rotate the secret")
    keys = filter(None, (key or file.read_text().strip(), config.previous_jwt_secret))
    if any(len(each) < MIN_SAFE_SECRET_LENGTH for each in keys):
        return fail("It can be guessed", f"Use {MIN_SAFE_SECRET_LENGTH} random characters or more")
    if config.previous_jwt_secret:
        return warn("PREVIOUS_JWT_SECRET is still accepted", "Unset it once its tokens expire")
    return ok("It is long enough")


async def mail(context: DiagnosisContext) -> Finding:
    config = context.settings
    if not config.smtp_url:
        raise CheckSkipped("Without SMTP_URL, no email is sent.")
    if not (config.mail_from and config.public_url):
        return fail("SMTP_URL is not enough", "Set MAIL_FROM and PUBLIC_URL too")
    try:
        await asyncio.to_thread(smtp.check_connection, config.smtp_url)
    except OSError as error:
        return fail(f"No connection or login ({describe(error)})", "Check SMTP_URL")
    return ok("The server answers")


async def classifier(context: DiagnosisContext) -> Finding:
    model = context.settings.classifier_model
    if not context.settings.classifier:
        raise CheckSkipped("It is off.")
    if not has_classifier():
        return fail("It is not installed", "Install the `classifier` extra, or set CLASSIFIER=off")
    from app.screening.classifier.encoder import is_on_disk

    if is_on_disk(model):
        return ok(f"{model} is on this machine")
    if Path(model).is_absolute() or await asyncio.to_thread(Path(model).is_dir):
        return fail(f"{model} has no model", "Give it tokenizer.json and onnx/model.onnx")
    return warn(f"{model} is not downloaded yet", "The first comment will fetch it")


async def proxies(context: DiagnosisContext) -> Finding:
    config = context.settings
    if any(ip_network(network).prefixlen == 0 for network in config.trusted_proxies):
        return fail("Anybody can claim any address", "Put only your proxies in TRUSTED_PROXIES")
    if config.trusted_proxies:
        return ok(f"X-Forwarded-For is believed from {', '.join(config.trusted_proxies)}")
    if config.base_url.startswith("https://"):
        problem = "PUBLIC_URL implies a proxy, behind which all guests share one address's limits"
        return warn(problem, "Set TRUSTED_PROXIES")
    if not is_loopback(config.host):
        return warn("It serves plain HTTP to other machines", "Put a proxy in front for TLS")
    return ok("None, and it listens on loopback")

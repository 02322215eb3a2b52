import smtplib
import ssl
from email.message import EmailMessage
from urllib.parse import unquote, urlsplit

_SECONDS = 8
_FIRST_PERMANENT_CODE = 500


def send(url: str, message: EmailMessage) -> None:
    """Blocks. Raises OSError if it is worth trying again."""
    server = urlsplit(url)
    host = server.hostname or ""
    if server.scheme == "smtps":
        tls = ssl.create_default_context()
        connection: smtplib.SMTP = smtplib.SMTP_SSL(
            host, server.port or 465, timeout=_SECONDS, context=tls
        )
    else:
        connection = smtplib.SMTP(host, server.port or 25, timeout=_SECONDS)
    with connection:
        if server.username:
            if server.scheme == "smtp":  # A password never goes in the clear.
                connection.starttls(context=ssl.create_default_context())
            connection.login(unquote(server.username), unquote(server.password or ""))
        try:
            connection.send_message(message)
        except smtplib.SMTPRecipientsRefused as error:
            [(code, _)] = error.recipients.values()
            if code < _FIRST_PERMANENT_CODE:
                # Without the address, which must not reach the log.
                raise OSError(f"the recipient was refused for now, with {code}") from None

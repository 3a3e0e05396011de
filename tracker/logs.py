import logging
import re

# The addresses that are themselves the key to something.
_SECRET_LINK = re.compile(r"/(gm|join|table|invitation)/[\w-]{8,}")


class WithoutSecrets(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return _SECRET_LINK.sub(r"/\1/…", super().format(record))

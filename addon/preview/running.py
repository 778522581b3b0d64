"""The preview that is playing, if any. There is one at most."""

from typing import Any

current: Any = None

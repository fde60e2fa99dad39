"""The lab's own `status` module. A minion's machine booted when the file `booted` in its folder was last written."""

from __future__ import annotations

import os
import time
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # Salt's loader injects this
    __opts__: dict[str, Any] = {}


def uptime() -> dict[str, int]:
    marker = os.path.join(__opts__["root_dir"], "booted")
    booted = os.path.getmtime(marker) if os.path.exists(marker) else 1e9
    return {"since_t": int(booted), "seconds": int(time.time() - booted)}

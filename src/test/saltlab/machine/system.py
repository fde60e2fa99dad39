"""The lab's own `system` module. It takes the place of Salt's, so that a test or the demo may send system.reboot."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # Salt's loader injects this
    __opts__: dict[str, Any] = {}


def reboot() -> str:
    """Reboots nothing: in the lab, the test restarts the minion and writes its boot time.

    With the minion's setting `lab_unattended` there is no such test, so the boot time is written here.
    """
    if __opts__.get("lab_unattended"):
        Path(__opts__["root_dir"], "booted").touch()
    return ""

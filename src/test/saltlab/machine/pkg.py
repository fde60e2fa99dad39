"""The lab's own `pkg` module. It takes the place of the package manager's, so that a test may upgrade Salt."""

from __future__ import annotations

import signal
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # Salt's loader injects this
    __opts__: dict[str, Any] = {}


def install(name: str, version: str, refresh: bool = False) -> None:
    """Installs nothing: in the lab, it notes the package and waits for the test to restart the minion."""
    Path(__opts__["root_dir"], "installing").write_text(f"{name} {version}")
    signal.pause()

"""The lab's own `pkg` module. It takes the place of the package manager's, so that a test or the demo may upgrade.

A minion has one package, and two files in its folder are all its state: `upgraded`, and `old-kernels`, which
leaves no room for an upgrade.
"""

from __future__ import annotations

import signal
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

from salt.exceptions import CommandExecutionError

if TYPE_CHECKING:  # Salt's loader injects this
    __opts__: dict[str, Any] = {}

PACKAGE, OLD, NEW = "openssl", "3.0.15", "3.0.17"


def _file(name: str) -> Path:
    return Path(__opts__["root_dir"], name)


def install(name: str, version: str, refresh: bool = False) -> None:
    """Installs nothing: in the lab, it notes the package and waits for the test to restart the minion."""
    _file("installing").write_text(f"{name} {version}")
    if not __opts__.get("lab_unattended"):
        signal.pause()


def version(name: str, **_: Any) -> str:
    if name != PACKAGE:
        return ""
    return NEW if _file("upgraded").exists() else OLD


def list_upgrades(**_: Any) -> dict[str, str]:
    return {} if version(PACKAGE) == NEW else {PACKAGE: NEW}


def upgrade(**_: Any) -> dict[str, dict[str, str]]:
    """Upgrades nothing: in the lab, it takes a moment and then notes the new version."""
    if _file("old-kernels").exists():
        raise CommandExecutionError("No space left on /boot")
    changes = {name: {"old": OLD, "new": new} for name, new in list_upgrades().items()}
    time.sleep(1)
    _file("upgraded").touch()
    return changes


def autoremove() -> str:
    """Removes no package: in the lab, it makes room for the upgrade."""
    if not _file("old-kernels").exists():
        return "Nothing to remove."
    _file("old-kernels").unlink()
    return "Removed 3 old kernels."

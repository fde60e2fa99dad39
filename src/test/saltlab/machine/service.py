"""The lab's own `service` module. It takes the place of the init system's, so that a test may send service.reload."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:  # Salt's loader injects this
    __opts__: dict[str, Any] = {}

__func_alias__ = {"reload_": "reload"}


def reload_(name: str) -> bool:
    """Reloads nothing: in the lab, it adds the service's name to the file `reloaded` in the minion's folder."""
    with Path(__opts__["root_dir"], "reloaded").open("a", encoding="utf-8") as file:
        file.write(f"{name}\n")
    return True

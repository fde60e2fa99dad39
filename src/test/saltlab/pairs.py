"""Settings for two masters of the same minions. The second has the first one's ports, on another address."""

from __future__ import annotations

from pathlib import Path
from typing import Any

LAYOUTS = ("active", "failover", "cluster")
ADDRESSES = ("127.0.0.1", "127.0.0.2")


def of_master(folder: Path, layout: str | None, place: int, port: int) -> dict[str, Any]:
    own: dict[str, Any] = {"interface": ADDRESSES[place]}
    if layout == "cluster":
        keys, cache = folder.parent / "cluster/keys", folder.parent / "cluster/cache"
        keys.mkdir(parents=True, exist_ok=True)
        cache.mkdir(exist_ok=True)
        folder.mkdir(exist_ok=True)
        (folder / "cache").symlink_to(cache)  # as a setting, Salt would move it below each master's root_dir
        own["id"], own["cluster_peers"] = ADDRESSES[place], [ADDRESSES[1 - place]]
        own.update(cluster_id="pair", cluster_pool_port=port + 3, cluster_pki_dir=str(keys))
    return own


def of_minion(layout: str | None, index: int) -> dict[str, Any]:
    """Every other minion turns to the second master first. In the cluster, with no balancer, it knows no other."""
    first, second = ADDRESSES[index % 2], ADDRESSES[1 - index % 2]
    if layout is None:
        return {}
    if layout == "cluster":
        return {"master": first}
    settings: dict[str, Any] = {"master": [first, second]}
    if layout == "failover":
        settings.update(master_type="failover", master_tries=-1, retry_dns=0, master_alive_interval=2)
    return settings

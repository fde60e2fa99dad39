"""The files of a private sshd on loopback, and a roster of hosts that all lead to it."""

from __future__ import annotations

import getpass
import subprocess
import uuid
from pathlib import Path
from typing import Any

# Put before the real cat, so that a test can reboot a host by writing its boot_id file.
CAT = """#!/bin/sh
[ "$1" = /proc/sys/kernel/random/boot_id ] && exec /bin/cat {boot_id}
exec /bin/cat "$@"
"""


def prepare(folder: Path, port: int, count: int) -> dict[str, Any]:
    """Writes the keys and the sshd_config, and returns the roster: `count` sound hosts, and four broken ones."""
    folder.mkdir(exist_ok=True)
    for key in ("host", "user", "stranger"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
    (folder / "known_hosts").write_text(f"[127.0.0.1]:{port} {(folder / 'host.pub').read_text()}")
    (folder / "sshd_config").write_text(
        f"ListenAddress 127.0.0.1:{port}\nHostKey {folder}/host\nAuthorizedKeysFile {folder}/user.pub\n"
        "PidFile none\nStrictModes no\nUsePAM no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\n"
        "MaxStartups 100\nSubsystem sftp internal-sftp\n"
    )

    def host(name: str, known_hosts: str = "known_hosts", **changes: Any) -> dict[str, Any]:
        home = folder / name
        (home / "bin").mkdir(parents=True)
        (home / "boot_id").write_text(f"{uuid.uuid4()}\n")
        (home / "bin/cat").write_text(CAT.format(boot_id=home / "boot_id"))
        (home / "bin/cat").chmod(0o755)
        return {
            "host": "127.0.0.1", "port": port, "user": getpass.getuser(), "priv": str(folder / "user"),
            "thin_dir": str(home / "thin"), "set_path": f"{home}/bin:/usr/bin:/bin",
            "ssh_options": [f"UserKnownHostsFile={folder / known_hosts}", "IdentitiesOnly=yes"], **changes,
        }  # fmt: skip

    return {
        **{f"ssh-{number:02}": host(f"ssh-{number:02}") for number in range(count)},
        "bad-port": host("bad-port", port=port + 1),
        "bad-key": host("bad-key", priv=str(folder / "stranger")),
        "bad-host-key": host("bad-host-key", known_hosts="nobody"),
        "bad-python": host("bad-python", set_path=str(folder / "bad-python/bin")),
    }

#!/usr/bin/env python3
"""A machine with Salt as its packages install it: /etc/salt, the user salt, and one minion. See README.md.

It is a private mount namespace, so nothing that happens in its /etc, /var, /run or /srv reaches the real ones.
"""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import saltlab

SERVICES = ("salt-master", "salt-api", "salt-minion")
MASTER_FOLDERS = ("/etc/salt/pki/master", "/etc/salt/master.d", "/var/cache/salt", "/var/log/salt", "/run/salt")


def cover(root: Path, folder: Path) -> None:
    """Lays a writable layer over `folder`, which any user may enter."""
    upper, work = (root / "layers" / kind / folder.name for kind in ("upper", "work"))
    upper.mkdir(parents=True)
    work.mkdir(parents=True)
    layers = f"lowerdir={folder},upperdir={upper},workdir={work}"
    subprocess.run(["mount", "-t", "overlay", "overlay", "-o", layers, folder], check=True)


def install(root: Path, port: int) -> None:
    (root / "layers").mkdir()
    for empty in (root / "layers", "/run", "/srv"):
        subprocess.run(["mount", "-t", "tmpfs", "-o", "mode=755", "tmpfs", empty], check=True)
    for folder in (Path("/etc"), Path("/var"), Path.home()):  # Python and Salt may be in root's home
        cover(root, folder)
    shutil.rmtree("/etc/salt", ignore_errors=True)
    (root / "home").mkdir()
    subprocess.run(["useradd", "--system", "--user-group", "--home-dir", root / "home", "salt"], check=True)
    for name in (*MASTER_FOLDERS, root / "home"):
        Path(name).mkdir(parents=True, exist_ok=True)
        shutil.chown(name, "salt", "salt")
    both = {"publish_port": port + 1, "enable_fqdns_grains": False}
    master = {"user": "salt", "interface": "127.0.0.1", "ret_port": port + 2, "auto_accept": True, "worker_threads": 3}
    minion = {"id": "web-00", "master": "127.0.0.1", "master_port": port + 2, "acceptance_wait_time": 1}
    for name, settings in (("master", master), ("minion", minion)):
        lines = (f"{key}: {value}\n" for key, value in {**settings, **both}.items())
        Path("/etc/salt", name).write_text("".join(lines))
    Path("/etc/salt/minion.d").mkdir()
    # Files in master.d merge with each other, so this moves anybody's salt-api to loopback.
    loopback = {"rest_cherrypy": {"host": "127.0.0.1", "port": port}}
    saltlab.write_config(Path("/etc/salt/master.d/zz-lab.conf"), loopback)


def restart(root: Path, service: str) -> None:
    """As the packages' units do, it starts the daemon as root, which then becomes the user in its settings."""
    saltlab.kill(root, service)
    for stale in Path("/run").glob(f"*{service}.pid"):
        stale.unlink()
    command: list[Path | str] = [root / "salt" / service, "--log-file", root / "home" / service]
    saltlab.spawn(root, service, command, os.environ["PATH"])


def boot(root: Path, port: int, salt: Path) -> None:
    (root / "salt").symlink_to(salt)
    root.chmod(0o755)
    install(root, port)
    systemctl = root / "bin/systemctl"
    systemctl.parent.mkdir()
    systemctl.write_text(f'#!/bin/sh\nexec {sys.executable} {Path(__file__).resolve()} "$1" {root} "$@"\n')
    systemctl.chmod(0o755)
    if real := shutil.which("systemctl"):
        subprocess.run(["mount", "--bind", systemctl, real], check=True)
    (root / "machine").write_text(str(os.getpid()))
    signal.pause()


def main() -> None:
    verb, root, rest = sys.argv[1], Path(sys.argv[2]), sys.argv[3:]
    if verb == "boot":
        os.execvp("unshare", ["unshare", "--mount", sys.executable, __file__, "inside", str(root), *rest])
    elif verb == "inside":
        boot(root, int(rest[0]), Path(rest[1]))
    elif verb == "run":
        os.environ["PATH"] = f"{root}/bin:{root}/salt:{os.environ['PATH']}"
        machine = (root / "machine").read_text()
        os.execvp("nsenter", ["nsenter", "--mount", "--target", machine, "bash", "-ec", *rest])
    elif verb == "--version":  # Salt 3006.0 does not start without these two lines
        print("systemd 252\n+PAM")
    elif verb in ("restart", "stop") and set(rest[1:]) <= set(SERVICES):
        for service in rest[1:]:
            (restart if verb == "restart" else saltlab.kill)(root, service)
    else:
        sys.exit(f"this machine cannot {verb} {rest[1:]}")


if __name__ == "__main__":
    main()

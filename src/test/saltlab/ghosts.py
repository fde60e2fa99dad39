"""Stand-in minions for fleets too large to run as processes, on a real master.

One process watches the master's bus and answers for every minion named ghost-*:
test.ping, saltutil.find_job, grains.get, cmd.retcode and lab.work. Returns go to the real
job cache and the real bus, but skip the minion transport and the master's workers.
"""

from __future__ import annotations

import contextlib
import heapq
import sys
import time
from collections import defaultdict, deque
from pathlib import Path
from typing import Any

import salt.config
import salt.loader
import salt.utils.event

sys.path.insert(0, str(Path(__file__).parent / "modules"))
import lab  # noqa: E402

REMEMBERED_JIDS = 100  # a real minion's minion_jid_queue_hwm
Job = dict[str, Any]


class Ghosts:
    def __init__(self, opts: dict[str, Any]) -> None:
        self.bus = salt.utils.event.get_master_event(opts, opts["sock_dir"], listen=True)
        self.cache = salt.loader.returners(opts, {})
        self.seen: dict[str, deque[str]] = defaultdict(lambda: deque(maxlen=REMEMBERED_JIDS))
        self.running: set[tuple[str, str]] = set()
        self.due: list[tuple[float, str, str, Job]] = []

    def reply(self, job: Job, minion: str, value: object, retcode: int = 0) -> None:
        load = {
            "cmd": "_return", "id": minion, "jid": job["jid"], "fun": job["fun"],
            "fun_args": job["arg"], "return": value, "retcode": retcode, "success": retcode == 0,
        }  # fmt: skip
        if job["metadata"]:
            load["metadata"] = job["metadata"]
        self.bus.fire_event(load, f"salt/job/{job['jid']}/ret/{minion}")
        self.cache["local_cache.returner"](load)

    def receive(self, job: Job, minion: str) -> None:
        if job["jid"] in self.seen[minion]:
            return
        self.seen[minion].append(job["jid"])
        if job["fun"] == "lab.work":
            args = job["arg"][-1]
            lab.note(args["ledger"], minion, "start")
            shape = {"median": 1, "sigma": 0, "seed": 1, "slow": None, "noise": 0}
            seconds = lab.duration(minion, **{key: args.get(key, usual) for key, usual in shape.items()})
            self.running.add((job["jid"], minion))
            heapq.heappush(self.due, (time.time() + seconds, minion, job["jid"], job))
        elif job["fun"] == "saltutil.find_job":
            wanted = str(job["arg"][0])
            self.reply(job, minion, {"jid": wanted} if (wanted, minion) in self.running else {})
        elif job["fun"] == "test.ping":
            self.reply(job, minion, True)
        elif job["fun"] == "grains.get":  # whatever the grain, each ten share a value
            self.reply(job, minion, minion[:-1])
        elif job["fun"] == "cmd.retcode":  # whatever the command, it fails while a job is at work
            self.reply(job, minion, int(any(busy == minion for _, busy in self.running)))
        else:
            self.reply(job, minion, f"'{job['fun']}' is not available.", 254)

    def finish_due(self) -> None:
        while self.due and self.due[0][0] <= time.time():
            _, minion, jid, job = heapq.heappop(self.due)
            args = job["arg"][-1]
            lab.note(args["ledger"], minion, "end")
            self.reply(job, minion, "x" * int(args.get("size", 2)), int(minion in args.get("fail", ())))
            self.running.discard((jid, minion))

    def metadata(self, jid: str) -> object:
        """The `new` event carries no metadata, and the master saves the load just after firing it."""
        for _ in range(50):
            with contextlib.suppress(Exception):  # the master rewrites these files in place, unlocked
                if load := self.cache["local_cache.get_load"](jid):
                    return load.get("kwargs", {}).get("metadata")
            time.sleep(0.002)
        return None

    def run(self) -> None:
        while True:
            wait = min(0.5, max(0.001, self.due[0][0] - time.time())) if self.due else 0.5
            event = self.bus.get_event(wait=wait, full=True, auto_reconnect=True)
            if event and event["tag"].startswith("salt/job/") and event["tag"].endswith("/new"):
                job = event["data"]
                ghosts = [m for m in job.get("minions", ()) if m.startswith("ghost-")]
                job["metadata"] = self.metadata(job["jid"]) if ghosts else None
                for minion in ghosts:
                    self.receive(job, minion)
            self.finish_due()


if __name__ == "__main__":
    Ghosts(salt.config.master_config(sys.argv[1])).run()

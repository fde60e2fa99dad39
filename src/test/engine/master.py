"""The parts of a Salt master that the engine uses, in this process and in a temporary folder."""

import json
import tempfile
import unittest
from pathlib import Path
from typing import Any, Dict
from unittest import mock

import salt.auth
import salt.client
import salt.config
import salt.loader

JID = "20260101000000000001"
PASSWORD = "open-sesame"


def credentials(user: str = "saltbatch", password: Any = PASSWORD) -> Dict[str, Any]:
    return {"username": user, "password": password, "eauth": "sharedsecret"}


class MasterTestCase(unittest.TestCase):
    """Logins, tokens and the job cache are Salt's own. Only the two calls to the master's socket are replaced."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        root = Path(folder.name)
        settings = {
            "root_dir": str(root), "id": "master", "interface": "127.0.0.1", "sharedsecret": PASSWORD,
            "external_auth": {"sharedsecret": {"saltbatch": [".*"], "admin": [".*"]}},
            **{name: str(root / name) for name in ("cachedir", "sock_dir", "pki_dir")},
        }  # fmt: skip
        (root / "cachedir/tokens").mkdir(parents=True)
        (root / "master").write_text(json.dumps(settings))
        self.opts = salt.config.master_config(str(root / "master"))
        self.eauth = salt.auth.LoadAuth(self.opts)
        self.token_requests = self.replace(salt.auth.Resolver, "_send_token_request", side_effect=self._answer)
        self.pub = self.replace(salt.client.LocalClient, "pub", return_value={"jid": JID, "minions": ["web1"]})

    def replace(self, owner: Any, name: str, **behaviour: Any) -> Any:
        patch = mock.patch.object(owner, name, autospec=True, **behaviour)
        self.addCleanup(patch.stop)
        return patch.start()

    def _answer(self, resolver: Any, load: Dict[str, Any]) -> Any:
        return self.eauth.mk_token(load) if load["cmd"] == "mk_token" else self.eauth.get_tok(load["token"])

    def store(self, **returns: Any) -> None:
        """Puts one job into the job cache, with the return of each minion."""
        cache = salt.loader.returners(self.opts, {})
        cache["local_cache.prep_jid"](passed_jid=JID)
        job = {"fun": "cmd.run", "arg": ["secret"], "tgt": list(returns), "tgt_type": "list", "user": "ann"}
        cache["local_cache.save_load"](JID, job, minions=list(returns))
        for minion, value in returns.items():
            cache["local_cache.returner"]({"jid": JID, "id": minion, "return": value, "retcode": 0, "success": True})

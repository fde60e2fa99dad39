"""Logins, publishes and the job cache."""

from typing import Any, Callable, Dict, Optional, Set
from unittest import mock

import salt.exceptions

import saltbatch
from master import JID, MasterTestCase, credentials

JOB = {"id": "one", "jid": JID, "tgt": ["web1"], "tgt_type": "list", "fun": "cmd.run"}


def refusal_of(call: Callable[..., Any], *arguments: Any) -> Optional[int]:
    try:
        call(*arguments)
    except saltbatch.Refused as refusal:
        return refusal.status
    return None


class LoginsTest(MasterTestCase):
    def setUp(self) -> None:
        super().setUp()
        self.logins = saltbatch.Logins(self.opts, ["saltbatch"])

    def test_a_listed_user_gets_a_token_of_the_master(self) -> None:
        token = self.logins.log_in(credentials())
        self.assertEqual(self.eauth.get_tok(token)["name"], "saltbatch")
        self.assertIsNone(refusal_of(self.logins.check, token))

    def test_a_wrong_password_is_refused(self) -> None:
        self.assertEqual(refusal_of(self.logins.log_in, credentials(password="wrong")), 401)

    def test_the_master_is_not_asked_about_an_unlisted_user_or_incomplete_credentials(self) -> None:
        for call in (credentials("admin"), credentials(password=""), credentials(password=[1]), {"username": "a"}):
            with self.subTest(call):
                self.assertEqual(refusal_of(self.logins.log_in, call), 401)
        self.token_requests.assert_not_called()

    def test_a_token_that_was_not_given_out_here_is_refused(self) -> None:
        elsewhere = self.eauth.mk_token(credentials())["token"]
        self.assertEqual([refusal_of(self.logins.check, token) for token in (elsewhere, "")], [401, 401])

    def test_a_revoked_token_is_refused_once_the_master_is_asked_again(self) -> None:
        kept, revoked = self.logins.log_in(credentials()), self.logins.log_in(credentials())
        self.eauth.rm_token(revoked)
        self.assertIsNone(refusal_of(self.logins.check, revoked))
        with mock.patch.object(saltbatch, "PATIENCE", -1):
            self.assertEqual([refusal_of(self.logins.check, token) for token in (kept, revoked)], [None, 401])
        self.assertEqual(refusal_of(self.logins.check, revoked), 401)


class PublishesTest(MasterTestCase):
    def setUp(self) -> None:
        super().setUp()
        self.publishes = saltbatch.Publishes(self.opts)

    def test_a_publish_carries_the_token_and_nothing_else_that_says_who_asks(self) -> None:
        call = {**JOB, "arg": ["ls"], "kwarg": {"cwd": "/"}, "metadata": 1, "user": "root", "key": "k", "token": "t"}
        self.assertEqual(self.publishes.publish(call, "mine"), {"jid": JID, "minions": ["web1"]})
        arguments = ["ls", {"cwd": "/", "__kwarg__": True}]
        self.pub.assert_called_once_with(
            mock.ANY, ["web1"], "cmd.run", arguments, "list", "", JID, timeout=mock.ANY, token="mine", metadata=1
        )

    def test_a_publish_is_settled_by_what_the_master_said(self) -> None:
        for name, (reply, outcome) in enumerate((
            ({"jid": JID, "minions": ["web1"]}, "sent_to_all"),
            ({"jid": JID, "minions": ["other"]}, "unknown"),
            ({"jid": None, "minions": []}, "not_sent"),
        )):  # fmt: skip
            with self.subTest(outcome):
                self.pub.return_value = reply
                self.publishes.publish({**JOB, "id": f"job{name}"}, "token")
                self.assertEqual(self.publishes.settle(f"job{name}"), outcome)

    def test_a_publish_that_the_acl_refuses_was_not_sent(self) -> None:
        self.pub.side_effect = salt.exceptions.AuthorizationError
        self.assertEqual(refusal_of(self.publishes.publish, JOB, "token"), 401)
        self.assertEqual(self.publishes.settle("one"), "not_sent")

    def test_a_publish_without_a_reply_may_have_been_sent(self) -> None:
        self.pub.side_effect = salt.exceptions.SaltReqTimeoutError
        self.assertRaises(salt.exceptions.SaltReqTimeoutError, self.publishes.publish, JOB, "token")
        self.assertEqual(self.publishes.settle("one"), "unknown")

    def test_a_repeated_publish_is_sent_once(self) -> None:
        self.assertEqual([refusal_of(self.publishes.publish, JOB, "token") for _ in range(2)], [None, 409])
        self.pub.assert_called_once()

    def test_what_was_settled_as_not_sent_never_is(self) -> None:
        self.assertEqual(self.publishes.settle("one"), "not_sent")
        self.assertEqual(refusal_of(self.publishes.publish, JOB, "token"), 409)
        self.pub.assert_not_called()

    def test_a_forgotten_publish_is_not_taken_for_unsent(self) -> None:
        with mock.patch.object(saltbatch, "MOST_REMEMBERED", 1):
            self.publishes.publish(JOB, "token")
            self.publishes.publish({**JOB, "id": "two"}, "token")
            self.assertEqual(self.publishes.settle("one"), "unknown")

    def test_a_jid_must_be_twenty_digits(self) -> None:
        self.assertEqual(refusal_of(self.publishes.publish, {**JOB, "jid": "nocache"}, "token"), 400)
        self.pub.assert_not_called()


class JobCacheTest(MasterTestCase):
    def setUp(self) -> None:
        super().setUp()
        self.cache = saltbatch.JobCache(self.opts)

    def returns(self, wanted: Set[str], room: int) -> Dict[str, Any]:
        results = self.cache.record(JID, wanted, room)["Result"]
        return {minion: result.get("return") for minion, result in results.items()}

    def test_a_record_has_the_wanted_returns_the_other_names_and_no_arguments(self) -> None:
        self.store(web1="done", web2="other")
        results = {"web1": {"return": "done", "retcode": 0, "success": True}, "web2": {}}
        self.assertEqual(
            self.cache.record(JID, {"web1", "../web2"}, 0),
            {"Function": "cmd.run", "Target": ["web1", "web2"], "User": "ann", "Result": results},
        )

    def test_an_unknown_job_is_an_error(self) -> None:
        self.assertEqual(self.cache.record(JID, set(), 0), {"Error": "No such job.", "Result": {}})

    def test_large_returns_share_the_room_and_small_ones_always_come(self) -> None:
        large = "x" * 3000
        self.store(web1=large, web2=large, web3="small")
        self.assertCountEqual(self.returns({"web1", "web2", "web3"}, 4000).values(), [large, "VALUE_TRIMMED", "small"])

    def test_a_return_over_the_limit_is_not_loaded_and_counts_as_failed(self) -> None:
        self.store(web1="x" * (saltbatch.MIB + 1))
        with mock.patch.object(saltbatch, "LARGEST_RETURN", 0):
            results = self.cache.record(JID, {"web1"}, 8 * saltbatch.MIB)["Result"]
        self.assertEqual(results, {"web1": {"return": "VALUE_TRIMMED", "retcode": 1}})

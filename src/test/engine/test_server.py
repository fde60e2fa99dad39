"""The engine's HTTP, on a loopback port."""

import http.client
import json
import socket
import threading
import time
from typing import Any, Dict, List, Optional, Tuple
from unittest import mock

import saltbatch
from master import JID, PASSWORD, MasterTestCase, credentials

JOB = {"client": "local_async", "tgt": "*", "tgt_type": "glob", "fun": "test.ping"}


class ServerTest(MasterTestCase):
    def setUp(self) -> None:
        super().setUp()
        saltbatch.__opts__ = self.opts
        self.journal = saltbatch.Journal(saltbatch.MIB)
        self.server = saltbatch.Server(("127.0.0.1", 0), None, ["saltbatch"], self.journal)
        threading.Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()
        self.addCleanup(self.server.server_close)
        self.addCleanup(self.server.shutdown)
        self.token = self.server.logins.log_in(credentials())

    def send(self, path: str, body: Optional[bytes], headers: Dict[str, str]) -> http.client.HTTPResponse:
        connection = http.client.HTTPConnection("127.0.0.1", self.server.server_port, timeout=60)
        self.addCleanup(connection.close)
        connection.request("GET" if body is None else "POST", path, body, {"X-Auth-Token": self.token, **headers})
        reply = connection.getresponse()
        self.addCleanup(reply.close)
        return reply

    def post(self, call: Dict[str, Any], path: str = "/") -> http.client.HTTPResponse:
        return self.send(path, json.dumps([call]).encode(), {})

    def events(self, cursor: str = "", room: int = 0) -> http.client.HTTPResponse:
        return self.send("/events", None, {"Last-Event-ID": cursor, "Largest-Return": str(room)})

    def test_a_login_gives_the_token_that_later_calls_need(self) -> None:
        self.token = json.load(self.post({**credentials(), "protocol": 1}, "/login"))["return"][0]["token"]
        self.assertEqual(json.load(self.post(JOB)), {"return": [{"jid": JID, "minions": ["web1"]}]})
        self.assertEqual(self.pub.call_args[1]["token"], self.token)

    def test_another_protocol_is_told_this_one(self) -> None:
        reply = self.post({**credentials(), "protocol": 2}, "/login")
        self.assertEqual((reply.status, reply.headers["Server"]), (426, f"saltbatch-engine/1 {self.journal.run}"))

    def test_nothing_is_done_without_a_token(self) -> None:
        self.token = "wrong"
        self.assertEqual([self.post(JOB).status, self.events().status], [401, 401])
        self.pub.assert_not_called()

    def test_a_body_must_be_a_list_of_one_call(self) -> None:
        for body in (b"", b"{", b"\xff", b"7", b"[]", b"[7]", b"[{}, {}]", b"[" * 200_000):
            with self.subTest(body[:10]):
                self.assertEqual(self.send("/", body, {}).status, 400)

    def test_a_body_is_refused_unread_unless_its_length_is_within_the_limit(self) -> None:
        for path, length in (("/login", saltbatch.LARGEST_LOGIN + 1), ("/", saltbatch.LARGEST_CALL + 1), ("/", -1)):
            with self.subTest(path=path, length=length):
                self.assertEqual(self.send(path, b"", {"Content-Length": str(length)}).status, 413)

    def test_only_the_calls_of_the_service_are_offered(self) -> None:
        for call in (
            {**JOB, "client": "local"},
            {"client": "wheel", "fun": "key.list_all"},
            {"client": "runner", "fun": "jobs.active"},
            {"client": "runner", "fun": "jobs.list_job", "jid": "latest"},
            {"client": "runner", "fun": "event.send", "tag": "salt/auth", "data": {}},
            {"client": "settle", "id": "one", "run": "an earlier one"},
        ):
            with self.subTest(call):
                self.assertEqual(self.post(call).status, 400)

    def test_an_error_is_logged_without_its_message(self) -> None:
        self.pub.side_effect = ValueError(PASSWORD)
        with self.assertLogs(saltbatch.log) as log:
            reply = self.post(JOB)
        self.assertEqual((reply.status, reply.read()), (500, b""))
        self.assertEqual(log.output, ["ERROR:saltbatch:A call to the saltbatch engine failed with ValueError."])

    def stranger(self) -> socket.socket:
        caller = socket.create_connection(("127.0.0.1", self.server.server_port), timeout=60)
        self.addCleanup(caller.close)
        caller.sendall(b"POST /login HTTP/1.1\r\nX-Slow: ")
        return caller

    def test_a_crowd_without_a_login_keeps_nobody_out(self) -> None:
        stream = self.events()
        with mock.patch.object(saltbatch, "STRANGER_DEADLINE", 3600):
            oldest, *_ = [self.stranger() for _ in range(saltbatch.MOST_STRANGERS + 20)]
            self.assertEqual(self.post(JOB).status, 200)
            self.assertEqual(self.post({**credentials(), "protocol": 1}, "/login").status, 200)
            while oldest.recv(1000):  # it has made room
                pass
        self.journal.append(b"new\n")
        self.assertIn(b"new\n", [stream.readline(), stream.readline()])

    def test_a_call_without_a_login_has_one_deadline_however_it_trickles(self) -> None:
        stream = self.events()
        caller = self.stranger()
        with mock.patch.object(saltbatch, "STRANGER_DEADLINE", 0.2), self.assertRaises(ConnectionError):
            for _ in range(3000):
                caller.sendall(b"x")
                time.sleep(0.01)
        self.journal.append(b"new\n")
        self.assertIn(b"new\n", [stream.readline(), stream.readline()])

    def test_a_connection_with_a_login_is_refused_over_the_limit(self) -> None:
        with mock.patch.object(saltbatch, "MOST_CONNECTIONS", 2):
            self.assertEqual([self.events().status for _ in range(3)], [200, 200, 503])

    def test_a_user_is_bound_to_one_backend(self) -> None:
        self.opts["external_auth"]["auto"] = {"*": [".*"]}  # it takes any password
        other = {**credentials(password="anything"), "eauth": "auto"}
        self.assertEqual(self.eauth.mk_token(dict(other))["name"], "saltbatch")
        for users in (["saltbatch"], {"sharedsecret": ["saltbatch"]}):
            with self.subTest(users):
                logins = saltbatch.Logins(self.opts, users)
                logins.check(logins.log_in(credentials()))
                self.assertRaises(saltbatch.Refused, logins.log_in, other)

    def test_a_name_alone_is_refused_if_two_backends_may_know_it(self) -> None:
        acls: List[Dict[str, Any]] = [{"file": {"ann": []}, "pam": {"ann": []}}, {"file": {"*": []}, "pam": {"a%": []}}]
        for acl in acls:
            with self.subTest(acl), self.assertRaisesRegex(ValueError, r"Give users as \{BACKEND: \[ann]}"):
                saltbatch.accounts_of(["ann"], acl)

    def test_a_stream_replays_from_its_cursor_before_it_opens(self) -> None:
        self.journal.append(b"first\n")
        self.journal.append(b"second\n")
        stream = self.events(f"{self.journal.run}-1")
        lines = [stream.readline().decode() for _ in range(3)]
        self.assertEqual(lines, ["second\n", f"id: {self.journal.run}-2\n", "open: replayed\n"])

    def test_a_stream_with_an_unknown_cursor_tells_of_the_gap_and_brings_what_is_new(self) -> None:
        self.journal.append(b"old\n")
        stream = self.events("earlier-1")
        self.assertEqual(stream.readline(), b"open: gap\n")
        self.journal.append(b"new\n")
        self.assertEqual(stream.readline(), b"new\n")

    def test_a_stream_ends_when_its_token_is_revoked(self) -> None:
        stream = self.events()
        self.assertEqual(stream.readline(), b"open: gap\n")
        self.eauth.rm_token(self.token)
        with mock.patch.object(saltbatch, "PATIENCE", -1):
            self.journal.append(b"new\n")
            self.assertEqual(stream.readline(), b"")

    def test_a_trimmed_return_is_taken_from_the_job_cache_if_the_reader_has_room(self) -> None:
        whole = "x" * 10_000
        self.store(web1=whole)
        event = {"tag": f"salt/job/{JID}/ret/web1", "data": {"return": "VALUE_TRIMMED"}}
        self.journal.append(b"data:" + saltbatch.encode(event) + b"\n")
        for room, expected in ((10_000, whole), (1000, "VALUE_TRIMMED")):
            with self.subTest(room):
                line = self.events(f"{self.journal.run}-0", room).readline()
                self.assertEqual(json.loads(line[len(b"data:") :])["data"]["return"], expected)

    def test_it_does_not_start_without_users_or_without_a_word_on_tls(self) -> None:
        self.replace(saltbatch.Server, "server_bind", side_effect=AssertionError("It started."))
        wrong: List[Tuple[Dict[str, Any], str]] = [
            ({"disable_ssl": True}, "Give users"),
            ({"disable_ssl": True, "users": "saltbatch"}, "Give users"),
            ({"users": ["saltbatch"]}, "Give ssl_crt"),
            ({"users": ["saltbatch"], "disable_ssl": "no"}, "Give ssl_crt"),
        ]
        for settings, advice in wrong:
            with self.subTest(settings), mock.patch.object(saltbatch, "PATIENCE", 0):
                with self.assertLogs(saltbatch.log) as log:
                    saltbatch.start(**settings)
                self.assertIn(advice, log.output[0])

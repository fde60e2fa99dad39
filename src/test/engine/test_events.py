"""What the engine keeps of the bus, and how a reader gets it from a cursor."""

import json
import os
import threading
import unittest
from typing import Any, List, Optional, Tuple
from unittest import mock

import salt.exceptions

import saltbatch
from master import JID

NEW = f"salt/job/{JID}/new"
RETURN = f"salt/job/{JID}/ret/web1"


class ReducedTest(unittest.TestCase):
    def test_a_publish_keeps_its_first_name_and_no_arguments(self) -> None:
        publish = {"fun": "cmd.run", "arg": ["secret"], "tgt": ["a", "b"], "minions": ["a", "b"], "user": "ann"}
        self.assertEqual(saltbatch.reduced(NEW, publish), {"fun": "cmd.run", "tgt": ["a"]})

    def test_only_a_ping_keeps_its_minions(self) -> None:
        ping = {"fun": "test.ping", "tgt": "*", "minions": ["a", "b"]}
        self.assertEqual(saltbatch.reduced(NEW, ping), {"fun": "test.ping", "minions": ["a", "b"]})

    def test_a_return_keeps_its_result_and_no_arguments(self) -> None:
        result = {"id": "web1", "fun": "cmd.run", "return": "done", "retcode": 3, "success": False}
        self.assertEqual(saltbatch.reduced(RETURN, {**result, "fun_args": ["secret"]}), result)

    def test_the_answer_to_a_probe_loses_the_arguments_of_the_job(self) -> None:
        job = {"jid": JID, "fun": "cmd.run", "pid": 7}
        for fun, answer, kept in (
            ("saltutil.find_job", {**job, "arg": ["secret"]}, job),
            ("saltutil.running", [{**job, "arg": ["secret"]}], [job]),
            ("saltutil.find_cached_job", {"return": 1, "fun_args": ["secret"]}, {"return": 1}),
        ):
            with self.subTest(fun):
                event = saltbatch.reduced(RETURN, {"fun": fun, "return": answer})
                self.assertEqual(event, {"fun": fun, "return": kept})

    def test_the_start_of_a_job_keeps_only_its_minion(self) -> None:
        start = {"id": "web1", "jid": JID, "fun": "cmd.run", "user": "ann"}
        self.assertEqual(saltbatch.reduced(f"salt/job/{JID}/start/web1", start), {"id": "web1"})

    def test_a_sign_in_loses_its_key(self) -> None:
        sign_in = {"id": "web1", "act": "accept"}
        self.assertEqual(saltbatch.reduced("salt/auth", {**sign_in, "pub": "key"}), sign_in)

    def test_refusals_failures_of_ssh_and_other_events_are_dropped(self) -> None:
        for tag, field in ((f"salt/job/{JID}/error", "token"), (RETURN, "stderr"), (RETURN, "_error"), ("a/b", "id")):
            with self.subTest(tag=tag, field=field):
                self.assertIsNone(saltbatch.reduced(tag, {field: "x", "return": True}))

    def test_what_json_lacks_is_encoded_all_the_same(self) -> None:
        value = {"binary": b"\xff", "set": {1}, (1, 2): "\udc80é"}
        self.assertEqual(
            json.loads(saltbatch.encode(value)), {"binary": {"base64": "/w=="}, "set": [1], "(1, 2)": "\udc80é"}
        )


class RunTest(unittest.TestCase):
    def test_only_another_master_process_changes_its_first_part(self) -> None:
        first, again = saltbatch.new_run().split("_"), saltbatch.new_run().split("_")
        with mock.patch("os.getppid", os.getpid):
            later = saltbatch.new_run().split("_")
        self.assertEqual(first[0], again[0])
        self.assertNotEqual(first[1], again[1])
        self.assertNotEqual(first[0], later[0])


class JournalTest(unittest.TestCase):
    def journal(self, *events: bytes) -> saltbatch.Journal:
        """It has room for three events of one byte."""
        journal = saltbatch.Journal(3 * 65)
        for event in events:
            journal.append(event)
        return journal

    def test_a_reader_gets_what_follows_its_number(self) -> None:
        journal = self.journal(b"a", b"b", b"c")
        self.assertEqual([journal.after(number, 0) for number in (0, 2, 3)], [[b"a", b"b", b"c"], [b"c"], []])

    def test_a_reader_that_fell_behind_has_a_gap(self) -> None:
        journal = self.journal(b"a", b"b", b"c", b"d")
        self.assertIsNone(journal.after(0, 0))
        self.assertIsNone(journal.number_of(f"{journal.run}-0"))
        self.assertEqual(journal.after(1, 0), [b"b", b"c", b"d"])
        self.assertEqual(journal.number_of(f"{journal.run}-1"), 1)

    def test_an_event_larger_than_the_journal_is_a_gap(self) -> None:
        self.assertIsNone(self.journal(b"x" * 200).after(0, 0))

    def test_a_cursor_of_another_start_or_of_the_future_is_not_taken(self) -> None:
        journal = self.journal(b"a")
        for cursor in (f"{self.journal().run}-1", f"{journal.run}-2", f"{journal.run}--1", f"{journal.run}-1x", ""):
            with self.subTest(cursor):
                self.assertIsNone(journal.number_of(cursor))

    def test_a_read_ends_with_the_event_that_fills_a_megabyte(self) -> None:
        journal = saltbatch.Journal(8 * saltbatch.MIB)
        events = [letter * 600_000 for letter in (b"a", b"b", b"c")]
        for event in events:
            journal.append(event)
        self.assertTrue(journal.after(0, 0) == events[:2] and journal.after(2, 0) == events[2:])

    def test_a_reader_waits_for_the_next_event(self) -> None:
        journal = self.journal()
        threading.Timer(0, journal.append, [b"a"]).start()
        self.assertEqual(journal.after(0, 60), [b"a"])


class FollowBusTest(unittest.TestCase):
    def follow(self, *script: Any) -> Tuple[Optional[List[bytes]], mock.Mock]:
        """The journal after a bus has given those events and raised those errors, and the bus."""
        bus = mock.Mock(**{"get_event.side_effect": [*script, SystemExit]})
        journal = saltbatch.Journal(saltbatch.MIB)
        with self.assertRaises(SystemExit), self.assertLogs(saltbatch.log) as log:
            saltbatch.follow_bus(bus, journal)
        self.assertNotIn("secret", str(log.output))
        return journal.after(0, 0), bus

    def test_an_unreadable_event_is_noted_as_missed_and_the_next_is_kept(self) -> None:
        unreadable = salt.exceptions.SaltDeserializationError("secret")
        lines, bus = self.follow(None, unreadable, {"tag": "salt/auth", "data": {"id": "a"}})
        self.assertEqual(lines, [b"missed\n", b'data:{"tag":"salt/auth","data":{"id":"a"}}\n'])
        bus.connect_pub.assert_not_called()

    def test_a_broken_bus_is_joined_again_and_both_ends_of_the_gap_are_noted(self) -> None:
        lines, bus = self.follow(ConnectionResetError("secret"))
        self.assertEqual(lines, [b"missed\n", b"missed\n"])
        bus.connect_pub.assert_called_once()

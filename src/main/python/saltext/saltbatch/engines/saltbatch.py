"""Saltbatch's engine: a faster way for the service to reach this master than salt-api. It schedules nothing.

Install saltext-saltbatch, or save this as saltbatch.py in a folder of the master's engines_dirs. Then add:

    engines:
      - saltbatch: {host: 0.0.0.0, port: 8010, ssl_crt: ..., ssl_key: ..., users: {file: [saltbatch]}}

It offers a login, a few of salt-api's calls in salt-api's own form, and the bus from a cursor. It runs with the
master's rights. So only `users` get in, and every publish carries their eauth token, for the master's ACLs to judge.

It keeps to Python 3.6, on which SUSE's masters run.
"""

import base64
import collections
import contextlib
import hashlib
import itertools
import json
import logging
import os
import re
import secrets
import socket
import socketserver
import ssl
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import TYPE_CHECKING, Any, Callable, Deque, Dict, Iterator, List, Optional, Set, Tuple, Union

import psutil
import salt.auth
import salt.client
import salt.exceptions
import salt.loader
import salt.payload
import salt.utils.args
import salt.utils.event
import salt.utils.jid

if TYPE_CHECKING:  # Salt's loader injects this
    __opts__: Dict[str, Any] = {}

log = logging.getLogger(__name__)

PROTOCOL = 1
MIB = 1 << 20
LARGEST_LOGIN = 8192
LARGEST_CALL = 32 * MIB
LARGEST_RETURN = 64 * MIB
MOST_CONNECTIONS = 64
MOST_STRANGERS = 256
MOST_LOGINS = 8
STRANGER_DEADLINE = 8.0
STRANGER_GRACE = 2.0
MOST_REMEMBERED = 10_000
PATIENCE = 30

JID = re.compile(r"[0-9]{20}")
JOB_TAG = re.compile(r"salt/job/[0-9]{20}/(new|start/.+|ret/.+)", re.DOTALL)
SIGN_IN_TAG = re.compile(r"salt/auth|salt/minion/.+/start")
OWN_TAG = re.compile(r"salt/batch/[0-9]{20}/(start|done)|saltbatch/doctor")
TRIMMED = "VALUE_TRIMMED"
RESULT_FIELDS = ("return", "retcode", "success")
# The other keys of a publish could change who the master thinks is asking.
PUBLISH_OPTIONS = (
    "metadata", "delimiter", "ret_config", "ret_kwargs", "module_executors", "executor_opts", "start_event",
    "nocache",
)  # fmt: skip


class Refused(Exception):
    def __init__(self, status: int) -> None:
        self.status = status


def pick(fields: Any, *names: str) -> Dict[str, Any]:
    return {name: fields[name] for name in names if name in fields} if isinstance(fields, dict) else {}


def carried(value: Any) -> Any:
    """The value with only what JSON can carry."""
    if isinstance(value, dict):
        return {key if isinstance(key, (str, int, float)) else str(key): carried(item) for key, item in value.items()}
    if isinstance(value, (list, tuple, set)):
        return [carried(item) for item in value]
    if isinstance(value, bytes):
        return {"base64": base64.b64encode(value).decode()}
    return value if value is None or isinstance(value, (str, int, float)) else str(value)


def encode(value: Any) -> bytes:
    return json.dumps(carried(value), ensure_ascii=False, separators=(",", ":")).encode("utf-8", "backslashreplace")


def reduced(tag: str, data: Dict[str, Any]) -> Optional[Dict[str, Any]]:
    """What the service needs of an event. That is no arguments, and no refusal, which holds credentials."""
    if SIGN_IN_TAG.fullmatch(tag):
        return pick(data, "id", "act")
    job = JOB_TAG.fullmatch(tag)
    if job is None or "stderr" in data or "_error" in data:  # a failure of salt-ssh is no return
        return None
    if job[1] == "new":
        kept = pick(data, "id", "fun", *(["minions"] if data.get("fun") == "test.ping" else []))
        return {**kept, "tgt": data["tgt"][:1]} if isinstance(data.get("tgt"), list) else kept
    if job[1].startswith("start/"):
        return pick(data, "id")
    kept = pick(data, "id", "fun", *RESULT_FIELDS)
    answer, job_fields = kept.get("return"), ("jid", "fun", "pid", "queued")
    if kept.get("fun") == "saltutil.find_job" and isinstance(answer, dict):
        kept["return"] = pick(answer, *job_fields)
    elif kept.get("fun") == "saltutil.running" and isinstance(answer, list):
        kept["return"] = [pick(running, *job_fields) for running in answer]
    elif kept.get("fun") == "saltutil.find_cached_job" and isinstance(answer, dict):
        kept["return"] = pick(answer, *RESULT_FIELDS)
    return kept


def new_run() -> str:
    """Tells this start of the engine from every other. The part before the _ changes only when the master restarts."""
    boot = psutil.boot_time()  # first, since psutil may keep it for the next line; a clock that is set changes both
    master = psutil.Process(os.getppid())
    ticks = round(master.create_time() - boot, 1)
    return hashlib.sha256(f"{master.pid} {ticks}".encode()).hexdigest()[:8] + "_" + secrets.token_hex(8)


class Journal:
    """The latest events, numbered, in memory alone. No reader holds up the writer: a slow one has a gap."""

    def __init__(self, capacity: int) -> None:
        self.run = new_run()
        self.last = 0
        self._capacity = capacity
        self._size = 0
        self._events: Deque[bytes] = collections.deque()
        self._grown = threading.Condition()

    def append(self, event: bytes) -> None:
        with self._grown:
            self._events.append(event)
            self._size += len(event) + 64
            self.last += 1
            while self._size > self._capacity:
                self._size -= len(self._events.popleft()) + 64
            self._grown.notify_all()

    def number_of(self, cursor: str) -> Optional[int]:
        """None unless every event after the cursor is still here."""
        found = re.fullmatch(self.run + r"-([0-9]{1,18})", cursor)
        with self._grown:
            return int(found[1]) if found and 0 <= self.last - int(found[1]) <= len(self._events) else None

    def after(self, number: int, wait: float) -> Optional[List[bytes]]:
        """Up to a megabyte of the next events, or None if some have gone."""
        with self._grown:
            self._grown.wait_for(lambda: self.last > number, wait)
            if self.last - number > len(self._events):
                return None
            unread = list(itertools.islice(reversed(self._events), self.last - number))[::-1]
        sizes = itertools.accumulate(map(len, unread))
        return unread[: 1 + sum(1 for _ in itertools.takewhile(lambda size: size < MIB, sizes))]


class JobCache:
    """Reads the master's job cache past the bus, which would trim the answer. One read at a time bounds the memory."""

    def __init__(self, opts: Dict[str, Any]) -> None:
        self._opts = opts
        self._name = opts.get("ext_job_cache") or opts["master_job_cache"]
        self._returners = salt.loader.returners(opts, {})
        self._lock = threading.Lock()

    def _folder(self, jid: str) -> str:
        return str(salt.utils.jid.jid_dir(jid, os.path.join(self._opts["cachedir"], "jobs"), self._opts["hash_type"]))

    def _was_spared(self, jid: str) -> bool:
        """Salt leaves a mark for a job sent with nocache. Like a return, it shows that the cache has not been wiped."""
        stores_returns = self._opts["job_cache"] and self._name == "local_cache"
        return bool(stores_returns) and os.path.exists(os.path.join(self._folder(jid), "nocache"))

    def _results(self, jid: str) -> Dict[str, Callable[[], Any]]:
        """A loader for each return. A minion's id is only ever compared with these names."""
        if self._name != "local_cache":
            results = self._returners[f"{self._name}.get_jid"](jid) or {}
            return {name: result.copy for name, result in results.items()}

        def loader(path: str) -> Callable[[], Any]:
            def load() -> Any:
                if os.path.getsize(path) > LARGEST_RETURN + MIB:
                    return {"return": TRIMMED, "retcode": 1}
                with open(path, "rb") as file:
                    return salt.payload.load(file)

            return load

        # The returner's own get_jid would load every return of the job.
        folder = self._folder(jid)
        paths = {name: os.path.join(folder, name, "return.p") for name in os.listdir(folder)}
        return {name: loader(path) for name, path in paths.items() if os.path.isfile(path)}

    def whole(self, jid: str, minion: str) -> Optional[Dict[str, Any]]:
        """The master fires a return before it stores it, so this waits a little. Other caches load whole jobs."""
        for _ in range(50 if self._opts["job_cache"] and self._name == "local_cache" else 0):
            with self._lock, contextlib.suppress(FileNotFoundError, KeyError):
                kept = self._results(jid)[minion]()
                is_of_ssh = "retcode" not in kept  # salt-ssh stores its whole answer as the return
                return (is_of_ssh and pick(kept.get("return"), "return")) or pick(kept, "return")
            time.sleep(0.1)
        return None

    def record(self, jid: str, wanted: Set[str], room: int) -> Dict[str, Any]:
        """As the runner jobs.list_job answers, with only the wanted returns filled in, as far as there is room."""
        with self._lock:
            load = self._returners[f"{self._name}.get_load"](jid) or {}
            results: Dict[str, Any] = {}
            with contextlib.suppress(FileNotFoundError):
                for name, loader in self._results(jid).items():
                    results[name] = pick(loader(), *RESULT_FIELDS) if name in wanted else {}
                    size = len(encode(results[name])) if name in wanted else 0
                    if size > max(room, 1024):
                        results[name]["return"] = TRIMMED
                    else:
                        room -= size
        if not load:
            return {"Error": "No such job.", "Result": results}
        facts = {"Function": load.get("fun"), "Target": load.get("tgt"), "User": load.get("user")}
        return {**facts, **({"Spared": True} if self._was_spared(jid) else {}), "Result": results}


class Publishes:
    """Publishes jobs, and remembers what came of each under the service's id, so that a lost reply can be looked up."""

    def __init__(self, opts: Dict[str, Any]) -> None:
        self._client = salt.client.LocalClient(mopts=opts)
        self._outcomes: Dict[str, Tuple[float, str]] = {}
        self._forgot_at = float("-inf")
        self._changed = threading.Condition()

    def _note(self, name: str, outcome: str) -> None:
        with self._changed:
            self._outcomes[name] = (time.monotonic(), outcome)
            if len(self._outcomes) > MOST_REMEMBERED:
                self._forgot_at, _ = self._outcomes.pop(next(iter(self._outcomes)))
            self._changed.notify_all()

    def publish(self, call: Dict[str, Any], token: str) -> Dict[str, Any]:
        name = str(call.get("id") or secrets.token_hex(8))[:64]
        if not JID.fullmatch(call.get("jid", "0" * 20)):
            raise Refused(400)
        with self._changed:
            if name in self._outcomes:  # settled as never sent, or sent already
                raise Refused(409)
            self._note(name, "pending")
        outcome = "unknown"
        try:
            reply = self._client.pub(
                call["tgt"], call["fun"], salt.utils.args.condition_input(call.get("arg", []), call.get("kwarg")),
                call["tgt_type"], call.get("ret", ""), call.get("jid", ""), timeout=PATIENCE,
                token=token, **pick(call, *PUBLISH_OPTIONS),
            )  # fmt: skip
            listed = call["tgt_type"] == "list" and set(call["tgt"]) <= set(reply["minions"])
            outcome = "not_sent" if not reply["jid"] else "sent_to_all" if listed else "unknown"
            return pick(reply, "jid", "minions") if reply["jid"] else {}
        except (salt.exceptions.AuthenticationError, salt.exceptions.AuthorizationError):
            outcome = "not_sent"
            raise Refused(401) from None
        finally:
            self._note(name, outcome)

    def settle(self, name: str) -> str:
        """A publish that has not come yet is refused from now on, which makes "not sent" a proof."""
        with self._changed:
            if name not in self._outcomes:
                forgotten = time.monotonic() - self._forgot_at < 600
                self._note(name, "unknown" if forgotten else "not_sent")
            self._changed.wait_for(lambda: self._outcomes.get(name, (0, ""))[1] != "pending", PATIENCE / 2)
            return self._outcomes.get(name, (0, "unknown"))[1]


def accounts_of(users: Any, external_auth: Dict[str, Any]) -> Set[Tuple[str, str]]:
    """Each user with its eauth backend. Another backend may know somebody else by the same name."""
    if isinstance(users, dict) and users and all(isinstance(names, list) for names in users.values()):
        return {(backend, name) for backend, names in users.items() for name in names}
    if not isinstance(users, list) or not users or not all(isinstance(name, str) for name in users):
        raise ValueError("Give users, the eauth user names under each backend, such as {file: [saltbatch]}.")
    accounts = set()
    for name in users:
        backends = [backend for backend, acl in external_auth.items() if name in (acl or {})] or list(external_auth)
        if len(backends) != 1:
            raise ValueError(f"It is not clear which backend {name} belongs to. Give users as {{BACKEND: [{name}]}}.")
        accounts.add((backends[0], name))
    return accounts


class Logins:
    """The eauth tokens that `users` have got here. The master is asked about each again now and then."""

    def __init__(self, opts: Dict[str, Any], users: Any) -> None:
        self._resolver = salt.auth.Resolver(opts)
        self._accounts = accounts_of(users, opts["external_auth"] or {})
        self._under_way = threading.BoundedSemaphore(MOST_LOGINS)
        self._checked_at: Dict[str, float] = {}

    def log_in(self, call: Dict[str, Any]) -> str:
        credentials = pick(call, "username", "password", "eauth")
        if len(credentials) < 3 or not all(isinstance(part, str) and part for part in credentials.values()):
            raise Refused(401)
        if (credentials["eauth"], credentials["username"]) not in self._accounts:
            raise Refused(401)
        if not self._under_way.acquire(timeout=1):  # a backend may be slow on purpose over a wrong password
            raise Refused(503)
        try:
            token = self._resolver.mk_token(credentials)
        finally:
            self._under_way.release()
        if not self._is_of_user(token):
            raise Refused(401)
        for old in list(self._checked_at)[:-1000]:
            self._checked_at.pop(old, None)
        self._checked_at[token["token"]] = time.monotonic()
        return str(token["token"])

    def _is_of_user(self, token: Any) -> bool:
        return isinstance(token, dict) and (token.get("eauth"), token.get("name")) in self._accounts

    def check(self, token: str) -> None:
        checked_at = self._checked_at.get(token)
        if checked_at is None:
            raise Refused(401)
        if time.monotonic() - checked_at > PATIENCE:
            if not self._is_of_user(self._resolver.get_token(token)):
                self._checked_at.pop(token, None)
                raise Refused(401)
            self._checked_at[token] = time.monotonic()


class Connections:
    """A connection is a stranger until it has shown a login. Strangers have room of their own, and little time."""

    def __init__(self) -> None:
        # Each has a second handle, by which another thread can cut it off, also in the middle of a TLS handshake.
        self._strangers: Dict[socket.socket, Tuple[float, socket.socket]] = {}
        self._known: Set[socket.socket] = set()
        self._changed = threading.Condition()

    def admit(self, request: socket.socket) -> None:
        """Waits for room, which the oldest strangers make. So a caller with a login gets its turn in any crowd."""
        with self._changed:
            while len(self._strangers) >= MOST_STRANGERS:
                self.cut_off(STRANGER_GRACE, most=2 * MOST_LOGINS)
                self._changed.wait(0.02)
            self._strangers[request] = (time.monotonic(), request.dup())

    def cut_off(self, age: float, most: int = MOST_STRANGERS) -> None:
        with self._changed:
            for since, handle in itertools.islice(self._strangers.values(), most):
                if time.monotonic() - since > age:
                    with contextlib.suppress(OSError):
                        handle.shutdown(socket.SHUT_RDWR)

    def recognise(self, request: socket.socket) -> None:
        with self._changed:
            if request not in self._known and len(self._known) >= MOST_CONNECTIONS:
                raise Refused(503)
            self.remove(request)
            self._known.add(request)

    def remove(self, request: socket.socket) -> None:
        with self._changed:
            self._known.discard(request)
            if request in self._strangers:
                self._strangers.pop(request)[1].close()
                self._changed.notify()


class Server(socketserver.ThreadingMixIn, HTTPServer):
    daemon_threads = True
    request_queue_size = 4 * MOST_STRANGERS

    def __init__(self, address: Tuple[str, int], tls: Optional[ssl.SSLContext], users: Any, journal: Journal):
        self.address_family = socket.AF_INET6 if ":" in address[0] else socket.AF_INET
        self.opts = dict(__opts__)
        self.tls = tls
        self.journal = journal
        self.logins = Logins(self.opts, users)
        self.publishes = Publishes(self.opts)
        self.cache = JobCache(self.opts)
        self.connections = Connections()
        super().__init__(address, BaseHTTPRequestHandler)  # finish_request makes the real one

    def verify_request(self, request: Any, client_address: Any) -> bool:
        try:
            self.connections.admit(request)
        except OSError:
            return False
        return True

    def service_actions(self) -> None:
        self.connections.cut_off(STRANGER_DEADLINE)

    def shutdown_request(self, request: Any) -> None:
        self.connections.remove(request)
        super().shutdown_request(request)

    def finish_request(self, request: Any, client_address: Any) -> None:
        """Runs in the connection's own thread, so a slow handshake holds up nobody else."""
        with contextlib.suppress(OSError):
            request.settimeout(10)
            request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            with self.tls.wrap_socket(request, True) if self.tls else request as secure:
                Handler(request, secure, client_address, self)


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: Server

    def __init__(self, accepted: socket.socket, secure: socket.socket, address: Any, server: Server) -> None:
        self._accepted = accepted
        super().__init__(secure, address, server)

    def version_string(self) -> str:
        return f"saltbatch-engine/{PROTOCOL} {self.server.journal.run}"

    def log_message(self, format: str, *args: Any) -> None:
        """Requests are not logged."""

    def do_POST(self) -> None:
        self._guarded(self._post)

    def do_GET(self) -> None:
        self._guarded(self._stream)

    def _guarded(self, work: Callable[[], None]) -> None:
        try:
            work()
        except Refused as refusal:
            self._reply(refusal.status, b"")
        except (ConnectionError, TimeoutError, socket.timeout, ssl.SSLError):
            self.close_connection = True
        except Exception as error:  # its message may quote the call
            log.error("A call to the saltbatch engine failed with %s.", type(error).__name__)
            self._reply(500, b"")

    def _reply(self, status: int, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        if status != 200:
            self.send_header("Connection", "close")  # the request's body may be unread
        self.end_headers()
        self.wfile.write(body)
        if status != 200:
            self._linger()

    def _linger(self) -> None:
        """Discards input until the caller hangs up. A close with unread input is a reset, which can lose the reply."""
        end = time.monotonic() + PATIENCE
        with contextlib.suppress(OSError):
            while self.connection.recv(1 << 16) and time.monotonic() < end:
                pass

    def _token(self) -> str:
        token = self.headers.get("X-Auth-Token", "")
        self.server.logins.check(token)
        self.server.connections.recognise(self._accepted)
        return token

    def _read_call(self, largest: int) -> Dict[str, Any]:
        length = self.headers.get("Content-Length", "")
        if not re.fullmatch(r"[0-9]{1,12}", length) or int(length) > largest:
            raise Refused(413)
        try:
            [call] = json.loads(self.rfile.read(int(length)))
            return dict(call)
        except (ValueError, TypeError, RecursionError):
            raise Refused(400) from None

    def _post(self) -> None:
        if self.path == "/login":
            call = self._read_call(LARGEST_LOGIN)
            if call.get("protocol") != PROTOCOL:
                raise Refused(426)
            answer: Any = {"token": self.server.logins.log_in(call)}
            self.server.connections.recognise(self._accepted)
        else:
            token = self._token()
            answer = self._answer(self._read_call(LARGEST_CALL), token)
        self._reply(200, encode({"return": [answer]}))

    def _answer(self, call: Dict[str, Any], token: str) -> Any:
        client, fun = call.get("client"), call.get("fun")
        if client == "local_async":
            return self.server.publishes.publish(call, token)
        if client == "settle" and call.get("run") == self.server.journal.run:
            return self.server.publishes.settle(str(call.get("id"))[:64])
        if client == "runner" and fun == "jobs.list_job" and JID.fullmatch(str(call.get("jid"))):
            room = min(int(call.get("room", 0)), LARGEST_RETURN)
            return self.server.cache.record(call["jid"], set(call.get("minions", [])), room)
        if client == "runner" and fun == "event.send" and OWN_TAG.fullmatch(str(call.get("tag"))):
            opts = self.server.opts
            with salt.utils.event.get_master_event(opts, opts["sock_dir"], listen=False) as bus:
                return bool(bus.fire_event(dict(call["data"]), call["tag"]))
        raise Refused(400)

    def _stream(self) -> None:
        token = self._token()
        if self.path != "/events":
            raise Refused(404)
        room = min(int(self.headers.get("Largest-Return", "0")), LARGEST_RETURN)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.send_header("Connection", "close")
        self.end_headers()
        self.connection.settimeout(2 * PATIENCE)
        with contextlib.suppress(Exception):  # whatever ends it, no second reply may follow
            for lines in self._lines(self.headers.get("Last-Event-ID", ""), room):
                self.server.logins.check(token)
                self.wfile.write(lines)

    def _lines(self, cursor: str, room: int) -> Iterator[bytes]:
        """The events since the cursor, a line that says whether those were all, and then each new event."""
        journal = self.server.journal
        number, present = journal.number_of(cursor), journal.last
        opening = b"open: gap\n" if number is None else b"open: replayed\n"
        number = present if number is None else number
        while True:
            if opening and number >= present:
                yield opening
                opening = b""
            events = journal.after(number, 5)
            if events is None:
                return  # the reader comes back, and is told of the gap
            for is_cut, group in itertools.groupby(events, lambda event: b'"VALUE_TRIMMED"' in event):
                some = list(group)
                yield from (self._uncut(event, room) for event in some) if is_cut else [b"".join(some)]
            number += len(events)
            yield f"id: {journal.run}-{number}\n".encode()

    def _uncut(self, line: bytes, room: int) -> bytes:
        """The event with the return that the bus cut short taken from the job cache, if the reader has room for it."""
        event = json.loads(line[len(b"data:") :])
        job = re.fullmatch(r"salt/job/([0-9]{20})/ret/(.+)", event["tag"], re.DOTALL)
        whole = self.server.cache.whole(job[1], job[2]) if job else None
        event["data"].update(whole or {})
        longer = b"data:" + encode(event) + b"\n"
        return longer if len(longer) <= room + 4096 else line


def follow_bus(bus: Any, journal: Journal) -> None:
    while True:
        try:
            event = bus.get_event(wait=60, full=True)
            kept = event and reduced(event["tag"], event["data"])
            if kept:
                journal.append(b"data:" + encode({"tag": event["tag"], "data": kept}) + b"\n")
        except Exception as error:
            log.error("The saltbatch engine missed an event (%s).", type(error).__name__)
            journal.append(b"missed\n")
            time.sleep(0.2)
            if not isinstance(error, (salt.exceptions.SaltDeserializationError, RecursionError)):
                bus.close_pub()
                bus.connect_pub(timeout=PATIENCE)
                journal.append(b"missed\n")


def start(
    users: Union[Dict[str, List[str]], List[str], None] = None,
    host: str = "127.0.0.1",
    port: int = 8010,
    ssl_crt: Optional[str] = None,
    ssl_key: Optional[str] = None,
    disable_ssl: bool = False,
    journal_mib: int = 64,
) -> None:
    """Salt calls this with the engine's settings."""
    try:
        tls = None
        if disable_ssl is not True:
            if not ssl_crt or not ssl_key:
                raise ValueError("Give ssl_crt and ssl_key, or set disable_ssl: True.")
            tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            tls.load_cert_chain(ssl_crt, ssl_key)
        journal = Journal(journal_mib * MIB)
        server = Server((host, port), tls, users, journal)
    except (ValueError, OSError) as error:
        log.critical("The saltbatch engine cannot start. %s", error)
        time.sleep(PATIENCE)  # Salt starts it again as soon as it ends
        return
    opts = server.opts
    with salt.utils.event.get_event("master", opts["sock_dir"], opts=opts, listen=False, raise_errors=True) as bus:
        while not bus.connect_pub(timeout=PATIENCE):
            time.sleep(1)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        follow_bus(bus, journal)

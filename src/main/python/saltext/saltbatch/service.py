"""Starts rollouts through Saltbatch's API and waits for them, with the settings under ``saltbatch`` in the master's."""

import contextlib
import hashlib
import http.client
import json
import re
import ssl
import time
import urllib.parse
from typing import Any, Dict, Iterable, Iterator, Optional

OUTAGE_AT_START = 30
LONGEST_OUTAGE = 600
BETWEEN_TRIES = 2
LONGEST_POLL = 50


class Failure(Exception):
    """Its message is for the user, and holds no secret."""


class Away(Failure):
    """The service did not answer, so the call may be repeated."""


def checked_key(key: Any) -> str:
    """A missing pillar value renders as nothing or as None, and all such calls would share one rollout."""
    if str(key).strip() in ("", "None"):
        raise Failure("Give a key that names this rollout, such as release-1.4.")
    if isinstance(key, float):
        raise Failure("Salt has read the key as a number, so 1.10 would be 1.1. Give one such as release-1.10.")
    return hashlib.sha256(str(key).encode()).hexdigest()


def refuse_unknown(options: Iterable[str]) -> None:
    """Salt would only print the usage, and exit with 0. Its own keys begin with two underscores."""
    for option in options:
        if not option.startswith("__"):
            raise Failure(f"{option} is no option here, so nothing has started. A request's fields go inside request.")


@contextlib.contextmanager
def reading(path: Optional[str]) -> Iterator[None]:
    try:
        yield
    except (OSError, UnicodeError) as error:
        raise Failure(f"The master's user cannot read {path} ({type(error).__name__}).") from None


class Service:
    def __init__(self, opts: Dict[str, Any], max_wait: Optional[float]) -> None:
        if max_wait is not None and (type(max_wait) not in (int, float) or max_wait <= 0):
            raise Failure("Give max_wait in seconds, such as 3600.")
        self._max_wait = float("inf") if max_wait is None else max_wait

        settings = opts.get("saltbatch")
        if not isinstance(settings, dict) or not settings.get("token_file"):
            raise Failure("Set saltbatch: {url: ..., token_file: ...} in the master's settings.")
        unknown = set(settings) - {"url", "token_file", "ca_file"}
        if unknown:
            raise Failure(f"saltbatch: {unknown.pop()} is no setting. There are url, token_file and ca_file.")

        self._url = str(settings.get("url", "http://127.0.0.1:8080")).rstrip("/")
        if not re.fullmatch(r"https?://[\w.:\[\]-]+(/[\w./-]*)?", self._url):
            raise Failure("saltbatch: url is not an address such as https://saltbatch.example.com.")
        with reading(settings["token_file"]), open(settings["token_file"], encoding="utf-8-sig") as file:
            self._token = file.read().strip()
        with reading(settings.get("ca_file")):
            self._tls = ssl.create_default_context(cafile=settings.get("ca_file"))
        if not re.fullmatch(r"[!-~]+", self._token):
            raise Failure("saltbatch: token_file must hold one token and nothing else.")

    def run(self, key: Any, request: Any) -> Dict[str, Any]:
        if not isinstance(request, dict):
            raise Failure("Give the request as a map, such as {tgt: 'web*', batch: 1, fun: test.version}.")
        return self._start("/rollouts", key, request)

    def launch(self, key: Any, template: Any, parameters: Any) -> Dict[str, Any]:
        path = f"/templates/{urllib.parse.quote(str(template), safe='')}/launch"
        return self._start(path, key, {} if parameters is None else {"parameters": parameters})

    def _start(self, path: str, key: Any, body: Dict[str, Any]) -> Dict[str, Any]:
        """The rollout that this key has started, now or earlier. A launch may answer with its first batch."""
        outage = min(OUTAGE_AT_START, self._max_wait)
        answer = self._patiently(outage, "POST", path, body, {"Idempotency-Key": checked_key(key)})
        return answer if "id" in answer else self._read(outage, answer["rollout"])

    def _read(self, outage: float, rollout: str, query: str = "") -> Dict[str, Any]:
        return self._patiently(outage, "GET", f"/rollouts/{rollout}{query}", None, {})

    def wait(self, rollout: Dict[str, Any]) -> Dict[str, Any]:
        """The rollout at its end, or as it last stood when max_wait or a long outage has passed."""
        end = time.monotonic() + self._max_wait
        while not rollout["finished_at"] and time.monotonic() < end:
            left = end - time.monotonic()
            query = f"?wait=finished&wait_timeout={max(0.1, min(LONGEST_POLL, left)):.1f}"
            try:
                rollout = self._read(min(LONGEST_OUTAGE, left), rollout["id"], query)
            except Away as away:
                return {**rollout, "reason": str(away)}
        return rollout

    def _patiently(self, outage: float, method: str, path: str, body: Any, headers: Dict[str, str]) -> Dict[str, Any]:
        end = time.monotonic() + outage
        while True:
            try:
                return self._call(method, path, body, headers)
            except Away:
                if time.monotonic() > end:
                    raise
                time.sleep(BETWEEN_TRIES)

    def _call(self, method: str, path: str, body: Any, headers: Dict[str, str]) -> Dict[str, Any]:
        try:
            sent = None if body is None else json.dumps(body, allow_nan=False).encode()
        except (TypeError, ValueError) as error:
            raise Failure(f"The request holds a value that JSON cannot carry ({error}). Put it in quotes.") from None

        url = urllib.parse.urlsplit(self._url)
        connection = (
            http.client.HTTPSConnection(url.netloc, timeout=2 * LONGEST_POLL, context=self._tls)
            if url.scheme == "https"
            else http.client.HTTPConnection(url.netloc, timeout=2 * LONGEST_POLL)
        )
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json", **headers}
        try:
            connection.request(method, f"{url.path}/api/v1{path}", sent, headers)
            response = connection.getresponse()
            text = response.read()
        except (OSError, ssl.CertificateError, http.client.HTTPException) as error:
            if isinstance(error, ssl.CertificateError) or "CERTIFICATE_VERIFY_FAILED" in str(error):
                raise Failure(f"The certificate of {self._url} is not trusted. Set saltbatch: ca_file.") from None
            raise Away(f"No answer from {self._url} ({type(error).__name__}). Repeating the call is safe.") from None
        finally:
            connection.close()

        answer = json.loads(text) if "json" in response.getheader("Content-Type", "") else {}
        if response.status < 300 and answer:
            return dict(answer)
        detail = answer.get("detail", f"{self._url} answered {response.status}, and not as Saltbatch does.")
        if response.status == 401:
            detail = f"{self._url} does not accept the token in token_file."
        elif response.status == 422:
            detail = "This key has started a rollout with another request or other parameters. Give a new key."
        raise (Away if response.status >= 500 else Failure)(detail)


def outcome(rollout: Dict[str, Any], allow_down: bool) -> Dict[str, Any]:
    """What a runner or a state reports of a rollout. One that has not ended is no success."""
    state = rollout["state"]
    has_ended = rollout["finished_at"] is not None
    stands = f"ended {state} at {rollout['finished_at']}" if has_ended else f"is {state}, and goes on"
    return {
        "id": rollout["id"],
        "state": state,
        "counts": {standing: count for standing, count in rollout["counts"].items() if count},
        "result": has_ended and (state == "succeeded" or (allow_down is True and state == "partial")),
        "comment": f"Rollout {rollout['id']} {stands}. {rollout['reason'] or ''}".strip(),
    }

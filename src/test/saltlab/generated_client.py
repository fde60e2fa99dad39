"""Drives the service through a client that was generated from its OpenAPI document.

Arguments: the service's address, a token, and the document. Every answer is also checked against that document.
"""

from __future__ import annotations

import json
import re
import sys
from typing import Any

import jsonschema
from saltbatch_client import AuthenticatedClient, models
from saltbatch_client.api.batches import get, get_request, history, list_, submit
from saltbatch_client.api.masters import list_masters
from saltbatch_client.api.minions import (
    get_minion,
    get_summary,
    list_machine_runs,
    list_machines,
    list_minions,
    list_minions_of_group,
)
from saltbatch_client.api.rollouts import (
    cancel_rollout,
    get_rollout,
    list_rollouts,
    list_standings,
    retry_rollout,
    rollout_history,
    submit_rollout,
)
from saltbatch_client.api.steering import cancel, change, pause, preview, resume, retry


def check(document: dict[str, Any], response: Any) -> None:
    response.read()
    route = max(
        (path for path in document["paths"] if re.fullmatch(re.sub(r"{\w+}", "[^/]+", path), response.url.path)),
        key=lambda path: -path.count("{"),
    )
    answers = document["paths"][route][response.request.method.lower()]["responses"]
    if response.is_success:
        schema = answers[str(response.status_code)]["content"]["application/json"]["schema"]
    else:
        schema = {"$ref": "#/components/schemas/Problem"}
    jsonschema.validate(response.json(), {**schema, "components": document["components"]})


def drive(client: Any) -> None:
    request = models.BatchRequest(tgt="web*", fun="state.apply", arg=["nginx"], batch=2)
    batch = submit.sync(client=client, body=request, wait="finished")
    print("ended", batch.state, batch.steps[0].fun)
    print("order", preview.sync(client=client, body=request).order)
    print("minions", len(list_minions.sync(batch.jid, client=client).items))
    print("attempts", len(get_minion.sync(batch.jid, "web1", client=client).attempts))
    print("groups", [group.count for group in get_summary.sync(batch.jid, client=client).results])
    print("like", list_minions_of_group.sync(batch.jid, client=client, like="web1").items)
    print("arg", get_request.sync(batch.jid, client=client)["arg"])
    print("retry of it", retry.sync(batch.jid, client=client).retry_of == batch.jid)
    print("listed", len(list_.sync(client=client, limit="1").items), len(list_masters.sync(client=client).items))

    later = {"tgt": ["web1"], "steps": [{"fun": "a.b"}], "batch": [1, "50%"], "not_before": "2999-01-01T00:00:00Z"}
    jid = submit.sync(client=client, body=models.BatchRequest.from_dict(later)).jid
    pause.sync(jid, client=client, body=models.Comment(comment="lunch"))
    change.sync(jid, client=client, body=models.ChangeBody(batch=3))
    resume.sync(jid, client=client)
    cancel.sync(jid, client=client)
    print("then", get.sync(jid, client=client, wait="finished").state)
    print("comment", history.sync(jid, client=client).items[1].comment)
    print("refused", submit.sync(client=client, body=models.BatchRequest(tgt="*", fun="a.b", batch=0)).field)


def drive_a_rollout(client: Any) -> None:
    request = models.BatchRequest(tgt=["web2", "web3"], fun="state.apply", batch=2, name="generated")
    first = submit_rollout.sync(client=client, body=request, wait="finished").id
    rollout = retry_rollout.sync(first, client=client, wait="finished")
    print("rollout", rollout.state, rollout.tgt, [batch.kind for batch in rollout.batches])
    print("standings", [minion.standing for minion in list_standings.sync(first, client=client).items])
    print("named", [found.id for found in list_rollouts.sync(client=client, name="generated").items] == [first])
    print("lines of both", len({line.batch for line in rollout_history.sync(first, client=client).items} - {None}))
    print("machines", [machine.id for machine in list_machines.sync(client=client, id="web*").items])
    runs = list_machine_runs.sync("web3", client=client).items
    print("runs", [run.kind for run in runs if run.rollout == first])

    later = {"tgt": "web1", "fun": "a.b", "batch": 1, "not_before": "2999-01-01T00:00:00Z"}
    waiting = submit_rollout.sync(client=client, body=models.BatchRequest.from_dict(later)).id
    cancel_rollout.sync(waiting, client=client)
    print("then", get_rollout.sync(waiting, client=client, wait="finished").state)


if __name__ == "__main__":
    with open(sys.argv[3], encoding="utf-8") as file:
        api = json.load(file)
    hooks = {"response": [lambda response: check(api, response)]}
    caller = AuthenticatedClient(sys.argv[1], sys.argv[2], httpx_args={"event_hooks": hooks, "trust_env": False})
    drive(caller)
    drive_a_rollout(caller)

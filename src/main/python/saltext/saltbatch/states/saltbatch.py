"""Makes a rollout in Saltbatch a step of an orchestration."""

from typing import TYPE_CHECKING, Any, Dict, Optional

from salt.state import STATE_INTERNAL_KEYWORDS

from saltext.saltbatch.service import Failure, Service, outcome, refuse_unknown

if TYPE_CHECKING:  # Salt's loader injects this
    __opts__: Dict[str, Any] = {}


def rolled_out(
    name: str,
    request: Optional[Dict[str, Any]] = None,
    template: Optional[str] = None,
    parameters: Optional[Dict[str, Any]] = None,
    max_wait: Optional[float] = None,
    allow_down: bool = False,
    test: bool = False,
    **others: Any,
) -> Dict[str, Any]:
    """
    Ensure that the rollout with this name as its key has succeeded. Only the first run starts it.

    Give either ``request``, or ``template`` with its ``parameters``.
    """
    result: Dict[str, Any] = {"name": name, "changes": {}}
    try:
        refuse_unknown(set(others) - STATE_INTERNAL_KEYWORDS)
        if (request is None) == (template is None) or (template is None and parameters is not None):
            raise Failure("Give either request, or template with its parameters.")
        service = Service(__opts__, max_wait)
        if test or __opts__.get("test"):
            return {**result, "result": None, "comment": f"A rollout would start, unless {name} has started one."}

        rollout = service.run(name, request) if template is None else service.launch(name, template, parameters)
        report = outcome(service.wait(rollout), allow_down)
    except Failure as failure:
        return {**result, "result": False, "comment": str(failure)}

    if not rollout["finished_at"]:
        result["changes"] = {field: report[field] for field in ("id", "state", "counts")}
    return {**result, "result": report["result"], "comment": report["comment"]}

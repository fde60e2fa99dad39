"""Starts a rollout in Saltbatch and waits for it. A call that repeats a key follows the first rollout of that key."""

from typing import TYPE_CHECKING, Any, Callable, Dict, Optional

from saltext.saltbatch.service import Failure, Service, outcome, refuse_unknown

if TYPE_CHECKING:  # Salt's loader injects these
    __opts__: Dict[str, Any] = {}
    __context__: Dict[str, Any] = {}


def run(
    key: Optional[str] = None,
    request: Optional[Dict[str, Any]] = None,
    wait: bool = True,
    max_wait: Optional[float] = None,
    allow_down: bool = False,
    **others: Any,
) -> Dict[str, Any]:
    """
    Start a rollout from a request.

    CLI Example:

    .. code-block:: bash

        salt-run saltbatch.run release-1.4 "{tgt: 'web*', batch: [1, 25%], fun: state.apply, arg: [webapp]}"
    """
    return _follow(lambda service: service.run(key, request), wait, max_wait, allow_down, others)


def launch(
    key: Optional[str] = None,
    template: Optional[str] = None,
    parameters: Optional[Dict[str, Any]] = None,
    wait: bool = True,
    max_wait: Optional[float] = None,
    allow_down: bool = False,
    **others: Any,
) -> Dict[str, Any]:
    """
    Start a rollout from a template.

    CLI Example:

    .. code-block:: bash

        salt-run saltbatch.launch release-1.4 release "{version: '1.4'}"
    """
    return _follow(lambda service: service.launch(key, template, parameters), wait, max_wait, allow_down, others)


def _follow(
    start: Callable[[Service], Dict[str, Any]],
    wait: bool,
    max_wait: Optional[float],
    allow_down: bool,
    others: Dict[str, Any],
) -> Dict[str, Any]:
    try:
        refuse_unknown(others)
        service = Service(__opts__, max_wait)
        rollout = start(service)
        report = outcome(service.wait(rollout) if wait else rollout, allow_down)
        report["result"] = report["result"] or not (wait or rollout["finished_at"])
    except Failure as failure:
        report = {"result": False, "comment": str(failure)}

    # An orchestration goes by the context, and salt-run by the return.
    report["retcode"] = __context__["retcode"] = 0 if report["result"] else 1
    return report

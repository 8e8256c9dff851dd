"""Find out why a StatefulSet has no pod. Its status does not say, and its events may be stale or dropped."""

from ..plans.names import Json, replica_name
from ..plans.observed import Observed
from .errors import CallError
from .kube import Kube, manifest_of

_REJECTIONS = (400, 403, 422)
_OWN_LACK_OF_RIGHTS = "cannot create resource"


def pod_refusal(kube: Kube, stateful_set: Json, seen: Observed) -> str:
    """What admission says against the first missing pod, in a dry run. Empty if nothing."""
    live, namespace = seen["stateful_set"], seen["settings"]["namespace"]
    # Until the controller has seen the spec, a missing pod means nothing.
    wanted = seen["replicas"][: live["replicas"]] if live and live["revision"] else []
    missing = [replica_name(seen["name"], ordinal) for ordinal, replica in enumerate(wanted) if not replica["pod"]]
    if not missing:
        return ""
    try:
        kube.apply(manifest_of("Pod", namespace, missing[0], stateful_set["spec"]["template"]), dry_run=True)
    except CallError as error:
        rejected = error.status in _REJECTIONS and _OWN_LACK_OF_RIGHTS not in str(error)
        # A pod that has arrived meanwhile makes the trial an edit, which is refused for other reasons.
        if rejected and not kube.get("Pod", namespace, missing[0]):
            return str(error).partition(": ")[2]
    return ""

"""Read a parent's ledger, and ask the control server about those devices that there is reason to ask about."""

from ..plans.kinds import PROXY_KINDS
from ..plans.ledger import ledger_name, lost_devices, read_ledger
from ..plans.names import CHILDLESS, DEVICE_CHECK, WAKE, annotations_of, is_deleting
from ..plans.observed import Device
from .control import access_by_name, control
from .errors import CallError
from .survey import Survey


def read_devices(survey: Survey) -> None:
    kube, parent, seen = survey.kube, survey.parent, survey.seen
    kind, states = PROXY_KINDS[parent["kind"]], [replica["state"] for replica in seen["replicas"]]
    leaving = is_deleting(parent) or not kind.asks_for_proxy(parent, seen["settings"])
    is_new = annotations_of(parent).get(WAKE, "").startswith(CHILDLESS) and not any(states)
    logging_in = all(state and state["auth_key"] and not state["device"] for state in states)
    if leaving or not (is_new or logging_in):
        seen["ledger"] = read_ledger(kube.get("ConfigMap", survey.namespace, ledger_name(survey.owner)))
    doubtful = [
        state["device"]
        for state in states
        if state and state["device"] and not leaving
        if kind.needs_logins(parent) or state["login_failed"] or DEVICE_CHECK in state["notes"]
    ]
    # A login can fail after the control server has made the device, which would then keep the name.
    failed = {
        str(ordinal): state["machine_key"]
        for ordinal, state in enumerate(states)
        if state and state["login_failed"] and state["machine_key"] and not state["device"]
    }
    if ((devices := doubtful + lost_devices(seen, 0)) or failed) and not seen["tailnet_problem"]:
        try:
            server = control(
                kube, seen["settings"], access_by_name(kube, seen["settings"], kind.tailnet(parent)), survey.calls
            )
            for device in devices:
                seen["logins"][device["id"]] = server.login(device)
            for ordinal, machine_key in failed.items():
                if login := server.find(machine_key):
                    seen["ledger"][ordinal] = Device(id=login["id"], machine_key=machine_key, name="", addresses=[])
                    seen["logins"][login["id"]] = login
        except CallError as error:
            seen["control_problem"] = str(error)

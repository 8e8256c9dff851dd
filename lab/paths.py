"""Where the lab keeps things."""

import os
from pathlib import Path

LAB = Path(__file__).resolve().parent
CHECKOUT = LAB.parent
CONFIG = LAB / "config"
EXEC = LAB / "exec"

# Shared by every checkout. The Makefile and lab/exec have the same default.
CACHE = Path(os.environ.get("MESHWRIGHT_CACHE") or Path.home() / ".cache/meshwright").absolute()
PROGRAMS = CACHE / "programs"
BIN = CACHE / "bin"

# The running lab. Emptied at each start, so that logs outlive `make lab-down`.
RUN = CACHE / "run"
LOGS = RUN / "logs"
KUBECONFIG = RUN / "kubeconfig"
AUDIT_LOG = LOGS / "audit.jsonl"
# What another operator needs to run in the lab: kubeconfig, client_id and client_secret.
PEER = RUN / "peer"

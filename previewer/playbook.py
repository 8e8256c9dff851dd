"""Hand a job to `ansible-playbook --check`."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from . import ROOT, PreviewError
from .job import Answer, Job
from .watched import watches

# Any other variable of the user's could be mistaken for one of the operator's settings, or of Ansible's.
_INHERITED = re.compile(r"PATH|SSL_CERT_(FILE|DIR)|(HTTPS?|ALL|NO)_PROXY", re.IGNORECASE)


def run_playbook(job: Job) -> Answer:
    roles = dict.fromkeys(role for watch in watches().values() for role in (watch.role, watch.final_role))
    play = {"hosts": "localhost", "connection": "local", "gather_facts": False, "strategy": "settle", "roles": [*roles]}
    with TemporaryDirectory(prefix="meshwright-preview-") as name:
        scratch = Path(name)
        playbook, collection = scratch / "preview.yml", scratch / "ansible_collections/meshwright/core"
        playbook.write_text(json.dumps([play]))
        collection.parent.mkdir(parents=True)
        collection.symlink_to(ROOT)
        job.answer_file = scratch / "answer.json"
        # The job may hold credentials, so it is never in a file.
        ansible = subprocess.run(
            [sys.executable, "-m", "ansible.cli.playbook", "--check", "--inventory=localhost,", playbook],
            input=job.model_dump_json().encode(),
            env=_environ(job, scratch),
            cwd=scratch,
            capture_output=True,
        )
        if ansible.returncode or not job.answer_file.exists():
            raise PreviewError(f"ansible-playbook failed: {ansible.stderr.decode(errors='replace').strip()}")
        answer = Answer.model_validate_json(job.answer_file.read_bytes())
    if answer.error:
        raise PreviewError(answer.error)
    return answer


def _environ(job: Job, scratch: Path) -> dict[str, str]:
    return {
        **{name: value for name, value in job.release.environ.items() if not _INHERITED.fullmatch(name)},
        **{name: value for name, value in os.environ.items() if _INHERITED.fullmatch(name)},
        "ANSIBLE_COLLECTIONS_PATH": str(scratch),
        "ANSIBLE_COLLECTIONS_SCAN_SYS_PATH": "false",
        "ANSIBLE_CONFIG": str(ROOT / "ansible.cfg"),
        "ANSIBLE_STRATEGY_PLUGINS": str(ROOT / "previewer/strategy"),
        "HOME": str(scratch),
        "LC_ALL": "C.UTF-8",
        # The operator takes over a few proxies at a time, and a preview shows where that ends.
        "MESHWRIGHT_ADOPT_AT_ONCE": "0",
        "PYTHONPATH": str(ROOT),
    }

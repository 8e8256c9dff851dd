"""Runs the preview command."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]


def run(*arguments, stdin="", **environ):
    """With a kubeconfig only if the test names one."""
    result = subprocess.run(
        [sys.executable, "-m", "previewer", *map(str, arguments)],
        cwd=ROOT,
        env=os.environ | {"KUBECONFIG": "/nonexistent/kubeconfig"} | environ,
        input=stdin if isinstance(stdin, str) else json.dumps(stdin),
        capture_output=True,
        text=True,
    )
    assert "canary" not in result.stdout + result.stderr
    return result


@dataclass
class Preview:
    status: int
    objects: dict[str, dict]
    """By kind/name."""
    unchecked: str

    def effects(self, action, parent=None):
        """The changed fields, by kind/name."""
        entries = [self.objects[parent]] if parent else self.objects.values()
        return {_title(one): one["fields"] for entry in entries for one in entry["effects"] if one["action"] == action}


def preview(*arguments, **options):
    result = run("--json", *arguments, **options)
    assert result.returncode in (0, 1) and result.stdout, result.stderr
    answer = json.loads(result.stdout)
    objects = {_title(entry): entry for entry in answer["objects"]}
    return Preview(result.returncode, objects, "\n".join(answer["unchecked"]))


def _title(subject):
    return f"{subject['kind']}/{subject['name']}"

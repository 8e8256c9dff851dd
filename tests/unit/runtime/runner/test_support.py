"""What the resident runner cannot run, it refuses by name before it serves anything."""

import subprocess
import sys

import pytest
import yaml

from tests.unit.runtime.harness import PROJECT, Runner

NOTHING = {"ansible.builtin.debug": {"msg": "hello"}}
CASES = {
    "the keyword async": [NOTHING | {"async": 5}],
    "the keyword become": [{"block": [NOTHING], "become": True}],
    "the keyword delegate_to": [{"block": [NOTHING], "rescue": [NOTHING | {"delegate_to": "other"}]}],
    "the keyword notify": [NOTHING | {"notify": "restart"}],
    "the keyword debugger": [NOTHING | {"debugger": "always"}],
    "the keyword any_errors_fatal": [NOTHING | {"any_errors_fatal": True}],
    "the action meta": [{"ansible.builtin.meta": "end_play"}],
    "the action pause": [{"ansible.builtin.import_tasks": "pause.yml"}],
    "the action add_host": [{"ansible.builtin.include_tasks": "add_host.yml", "when": "false"}],
    "the connection ssh": [NOTHING | {"connection": "ssh"}],
    "role dependencies": [{"ansible.builtin.include_role": {"name": "dependent"}}],
    "allow_duplicates: false": [{"ansible.builtin.import_role": {"name": "plain", "allow_duplicates": False}}],
}
# One process tries every role, since importing Ansible is the slow part.
LOAD_EACH = """
import sys
from pathlib import Path
from runtime.runner.engine.roles import Roles
for role in sys.argv[1:]:
    try:
        Roles([Path(role)], Path.cwd())
    except ValueError as error:
        Path(role, "refusal").write_text(str(error))
"""


def write(file, content):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(yaml.safe_dump(content))


@pytest.fixture(scope="module")
def refusals(tmp_path_factory):
    roles = tmp_path_factory.mktemp("roles")
    write(roles / "plain/tasks/main.yml", [NOTHING])
    write(roles / "dependent/tasks/main.yml", [NOTHING])
    write(roles / "dependent/meta/main.yml", {"dependencies": ["plain"]})
    cases = CASES | {"typo": [{"no_such_action": {}}], "supported": [NOTHING]}
    paths = {name: roles / f"role{number}" for number, name in enumerate(cases)}
    for name, path in paths.items():
        write(path / "tasks/main.yml", cases[name])
        write(path / "tasks/pause.yml", [{"pause": {"seconds": 1}}])
        write(path / "tasks/add_host.yml", [{"ansible.builtin.add_host": {"name": "other"}}])
    environ = {"PYTHONPATH": PROJECT, "HOME": roles, "ANSIBLE_CONFIG": PROJECT / "ansible.cfg"}
    subprocess.run([sys.executable, "-c", LOAD_EACH, *paths.values()], cwd=roles, env=environ, check=True)
    return {name: (path / "refusal").read_text() for name, path in paths.items() if (path / "refusal").exists()}


@pytest.mark.parametrize("feature", CASES)
def test_the_feature_and_its_place_are_named(refusals, feature):
    place, _, complaint = refusals[feature].partition(": the resident runner does not support ")
    assert ".yml:" in place
    assert complaint.startswith(f"{feature};")


def test_only_what_is_unsupported_or_broken_is_refused(refusals):
    assert "no_such_action" in refusals["typo"]
    assert "supported" not in refusals


def test_an_include_with_a_computed_name_is_checked_when_it_runs(tmp_path):
    write(tmp_path / "late/tasks/main.yml", [{"ansible.builtin.include_tasks": "{{ step }}.yml"}])
    write(tmp_path / "late/tasks/wait.yml", [{"ansible.builtin.pause": {"seconds": 1}}])
    with Runner(["late"], roles=tmp_path) as runner:
        refused, missing = runner.run("late", {"step": "wait"}), runner.run("late", {"step": "absent"})
        assert (refused.verdict, missing.verdict) == ("retry", "retry")
        assert "does not support the action pause" in refused.line["message"]
        assert "absent.yml" in missing.line["message"]

import os
import subprocess
import time

import pytest

from bench.usage import Container, family, read_process, read_processes

V1 = {
    "memory/k8s.io/abc/cgroup.procs": "7\n12\n",
    "memory/k8s.io/abc/memory.usage_in_bytes": "5000\n",
    "memory/k8s.io/abc/memory.stat": "rss 3000\ninactive_file 800\nactive_file 100\n",
    "memory/k8s.io/abc/memory.oom_control": "oom_kill_disable 0\nunder_oom 0\noom_kill 2\n",
    "cpuacct/k8s.io/abc/cpuacct.usage": "1500000000\n",
}
V2 = {
    "cgroup.controllers": "cpu memory\n",
    "k8s.io/abc/cgroup.procs": "7\n12\n",
    "k8s.io/abc/memory.current": "5000\n",
    "k8s.io/abc/memory.stat": "anon 3000\ninactive_file 800\nactive_file 100\n",
    "k8s.io/abc/memory.events": "max 9\noom 3\noom_kill 2\n",
    "k8s.io/abc/cpu.stat": "usage_usec 1500000\nuser_usec 1000000\n",
}


@pytest.mark.parametrize("files", [V1, V2], ids=["cgroup v1", "cgroup v2"])
def test_a_container_is_read_from_its_cgroup(tmp_path, files):
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    container = Container("abc", tmp_path)
    assert container.pids() == {7, 12}
    assert container.working_set() == 4200
    assert container.cpu_seconds() == 1.5
    assert container.oom_kills() == 2
    assert Container("ended", tmp_path).pids() == set()


def test_a_process_has_its_parent_and_start_whatever_its_name(tmp_path):
    program = tmp_path / "a) (b 1"
    program.symlink_to("/bin/cat")
    before = time.time()
    with subprocess.Popen([program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as child:
        child.stdin.write(b"running\n")
        child.stdout.readline()
        process = read_process(child.pid)
        lineage = read_processes([child.pid, os.getpid(), os.getppid()])
    assert process.name == "a) (b 1"
    assert family(lineage, {os.getppid()}) == set(lineage)
    assert family(lineage, {os.getpid()}) == {os.getpid(), child.pid}
    assert before - 0.05 <= process.started <= time.time()
    assert list(read_processes([child.pid, os.getpid()])) == [os.getpid()]

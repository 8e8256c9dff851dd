"""The command line."""

import argparse
import io
import os
import sys

from plugins.plugin_utils.plans.names import Json

from . import PreviewError, chart, text
from .admission import admit, unserved
from .cluster import find_connection
from .job import Answer, Connection, Job
from .manifests import read_manifests
from .playbook import run_playbook

_REFUSED, _BROKEN = 1, 2


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="preview",
        description="Show what Meshwright would create, change, restart or delete. Nothing is written.",
        epilog="The exit status is 1 if an object is refused or fails, and 2 if no preview could be made.",
    )
    add = parser.add_argument
    add("-f", "--filename", action="append", metavar="FILE|DIR|-", help="preview manifests, with no cluster")
    add("--values", action="append", default=[], metavar="FILE", help="the operator's Helm values")
    add("--set", action="append", default=[], metavar="KEY=VALUE", help="a Helm value")
    add("-n", "--namespace", default="tailscale", help="the operator's namespace (default: %(default)s)")
    add("--release", default="meshwright", help="the Helm release's name (default: %(default)s)")
    add("--kubeconfig", metavar="FILE", help="default: $KUBECONFIG, then ~/.kube/config")
    add("--context", help="default: the kubeconfig's current context")
    add("--cluster-domain", default="cluster.local", metavar="DOMAIN", help="default: %(default)s")
    add("--ask-control", action="store_true", help="read from control servers, with the operator's credentials")
    add("--json", action="store_true", help="print JSON, with every changed field")
    arguments = parser.parse_args()
    if arguments.filename and (arguments.kubeconfig or arguments.context or arguments.ask_control):
        parser.error("-f contacts nothing, so it takes no --kubeconfig, --context or --ask-control")
    return arguments


def preview(arguments: argparse.Namespace) -> Answer:
    source: Connection | list[Json]
    if arguments.filename:
        source, refusals = admit(read_manifests(arguments.filename))
    else:
        source, refusals = find_connection(arguments.kubeconfig, arguments.context, os.environ), []
        print(f"Reading the context {source.context} of {source.kubeconfig}", file=sys.stderr)
    job = Job(
        source=source,
        release=chart.render(arguments.release, arguments.namespace, arguments.values, arguments.set),
        cluster_domain=arguments.cluster_domain,
        ask_control=arguments.ask_control,
    )
    answer = run_playbook(job)
    refusals += unserved(source, job.release.environ) if isinstance(source, list) else []
    answer.objects = sorted(refusals + answer.objects, key=lambda entry: (entry.kind, entry.namespace, entry.name))
    return answer


def main() -> int:
    arguments = parse_arguments()
    try:
        answer = preview(arguments)
    except PreviewError as error:
        print(f"preview: {error}", file=sys.stderr)
        return _BROKEN
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    print(answer.model_dump_json(indent=2, exclude={"error"}) if arguments.json else text.render(answer))
    return _REFUSED if any(entry.verdict in ("refused", "failed") for entry in answer.objects) else 0


if __name__ == "__main__":
    sys.exit(main())

"""Write the generated files, or check that they are current."""

import argparse
import sys
from pathlib import Path

from . import api_docs, crds, values
from .kinds import KINDS
from .netbird import NETBIRD_KINDS

ROOT = Path(__file__).resolve().parents[1]


def generate() -> dict[str, str]:
    """The text of every generated file, by its path in the repository."""
    settings = values.load()
    return {
        **{f"chart/files/crds/{kind.plural}.yaml": crds.render(kind) for kind in KINDS},
        **{f"chart/files/netbird-crds/{kind.plural}.yaml": crds.render(kind) for kind in NETBIRD_KINDS},
        "chart/files/values-index.json": values.render_index(settings),
        "chart/values.schema.json": values.render_schema(settings),
        "chart/values.yaml": values.render_defaults(settings),
        "docs/api.md": api_docs.render((*KINDS, *NETBIRD_KINDS)),
        "docs/values.md": values.render_docs(settings),
    }


def main(arguments: list[str], root: Path = ROOT) -> int:
    parser = argparse.ArgumentParser(prog="python -m codegen", description=__doc__)
    parser.add_argument("--check", action="store_true", help="write nothing, and fail if a file is out of date")
    check = parser.parse_args(arguments).check

    stale = {name: text for name, text in generate().items() if not _holds(root / name, text)}
    for name, text in stale.items():
        if check:
            print(f"{name} is out of date: run `python -m codegen`", file=sys.stderr)
        else:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text, encoding="utf-8")
            print(f"wrote {name}")
    return 1 if check and stale else 0


def _holds(path: Path, text: str) -> bool:
    return path.exists() and path.read_text(encoding="utf-8") == text


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

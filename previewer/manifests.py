"""Read objects from files, directories and standard input."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import yaml

from plugins.plugin_utils.plans.names import Json

from . import PreviewError

_SUFFIXES = (".yaml", ".yml", ".json")


class Manifest(NamedTuple):
    place: str
    content: Json


class _Loader(yaml.CSafeLoader):
    """To Kubernetes, a date or a lone = is text."""

    yaml_constructors: ClassVar = yaml.CSafeLoader.yaml_constructors | {
        f"tag:yaml.org,2002:{tag}": yaml.CSafeLoader.construct_yaml_str for tag in ("timestamp", "value", "binary")
    }


def read_manifests(sources: list[str]) -> list[Manifest]:
    """Documents that are no Kubernetes objects, such as Helm values, are passed over."""
    manifests = []
    for source in dict.fromkeys(sources):
        found = [one for name, content in _files(source) for one in _parse(name, content)]
        if not found:
            raise PreviewError(f"{_name(source)} holds no Kubernetes object: none has an apiVersion and a kind")
        manifests += found
    return manifests


def _name(source: str) -> str:
    return "standard input" if source == "-" else source


def _files(source: str) -> Iterator[tuple[str, bytes]]:
    path = Path(source)
    try:
        if source == "-":
            yield _name(source), sys.stdin.buffer.read()
        elif path.is_dir():
            for file in sorted(path.rglob("*")):
                hidden = any(part.startswith(".") for part in file.relative_to(path).parts)
                if file.suffix.lower() in _SUFFIXES and file.is_file() and not hidden:
                    yield str(file), file.read_bytes()
        else:
            yield source, path.read_bytes()
    except OSError as error:
        raise PreviewError(f"cannot read {error.filename}: {error.strerror}") from None


def _parse(name: str, content: bytes) -> Iterator[Manifest]:
    loader = _Loader(content)
    try:
        while loader.check_node():
            node = loader.get_node()
            assert node
            # As kubectl does. It also turns keys into text, and unshares what anchors share.
            document = json.loads(json.dumps(loader.construct_document(node)))
            yield from _objects(f"{name}:{node.start_mark.line + 1}", document)
    except yaml.MarkedYAMLError as error:
        # Not the whole error, which may quote a Secret.
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise PreviewError(f"{name}:{line} is not valid YAML: {error.problem}") from None
    except yaml.reader.ReaderError as error:
        raise PreviewError(f"{name} is not UTF-8 text: {error.reason} at byte {error.position}") from None
    except (TypeError, ValueError):
        raise PreviewError(f"{name} holds YAML that has no JSON form, such as a set or a loop of aliases") from None


def _objects(place: str, document: Any) -> Iterator[Manifest]:
    if isinstance(document, list):
        for item in document:
            yield from _objects(place, item)
    elif isinstance(document, dict) and str(document.get("kind")).endswith("List") and "items" in document:
        yield from _objects(place, document["items"])
    elif isinstance(document, dict) and len(document.keys() & {"apiVersion", "kind", "metadata"}) > 1:
        yield Manifest(place, document)

import pytest

from bench.__main__ import parse_arguments
from bench.publish import publish, with_table
from bench.results import Results
from lab.paths import CHECKOUT
from lab.shell import LabError

DOCS = CHECKOUT / "docs"


@pytest.mark.parametrize(
    ("argv", "complaint"),
    [
        (["--only", "creation"], "invalid choice: 'creation'"),
        (["--runs", "0"], "1 or more"),
        (["--subject", "peer"], "needs --peer"),
        (["--peer", str(DOCS)], "not an executable file"),
        (["--publish", "--only", "route"], "no other option"),
    ],
)
def test_bad_options_are_refused_before_the_lab_starts(capsys, argv, complaint):
    with pytest.raises(SystemExit):
        parse_arguments(argv)
    assert complaint in capsys.readouterr().err


def test_the_docs_show_the_published_results(tmp_path):
    (tmp_path / "performance.md").write_text((DOCS / "performance.md").read_text())
    publish(Results.load(DOCS / "bench.json"), tmp_path)
    for name in ("performance.md", "performance.svg", "bench.json"):
        assert (tmp_path / name).read_text() == (DOCS / name).read_text(), f"docs/{name} is stale"


def test_a_page_without_a_place_for_the_table_is_refused():
    with pytest.raises(LabError, match="needs the line"):
        with_table("# Performance\n", Results.load(DOCS / "bench.json"))

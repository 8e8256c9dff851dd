from codegen.__main__ import main


def test_committed_files_are_current():
    assert main(["--check"]) == 0


def test_check_names_a_stale_file_and_leaves_it(tmp_path, capsys):
    assert main([], tmp_path) == 0
    assert main(["--check"], tmp_path) == 0
    page = tmp_path / "docs/api.md"
    page.write_text("edited by hand")

    assert main(["--check"], tmp_path) == 1
    assert capsys.readouterr().err == "docs/api.md is out of date: run `python -m codegen`\n"
    assert page.read_text() == "edited by hand"


def test_check_fails_on_missing_files(tmp_path):
    assert main(["--check"], tmp_path) == 1
    assert list(tmp_path.iterdir()) == []

import pytest

from lab.builder import Image


@pytest.fixture
def image(tmp_path):
    (tmp_path / "Containerfile").write_text("FROM scratch\n")
    (tmp_path / "src/package").mkdir(parents=True)
    (tmp_path / "src/package/module.py").write_text("answer = 1\n")
    return Image("test", tmp_path / "Containerfile", {"src": tmp_path / "src"})


@pytest.mark.parametrize(
    "edit",
    [
        lambda root: (root / "Containerfile").write_text("FROM other\n"),
        lambda root: (root / "src/package/module.py").write_text("answer = 2\n"),
        lambda root: (root / "src/package/module.py").rename(root / "src/package/renamed.py"),
        lambda root: (root / "src/package/module.py").rename(root / "src/package2.py"),
        lambda root: (root / "src/package/module.py").chmod(0o755),
    ],
)
def test_an_edit_means_a_rebuild(image, tmp_path, edit):
    before = image.fingerprint()
    edit(tmp_path)
    assert image.fingerprint() != before


def test_bytecode_and_timestamps_do_not(image, tmp_path):
    before = image.fingerprint()
    (tmp_path / "src/package/module.py").touch()
    (tmp_path / "src/package/__pycache__").mkdir()
    (tmp_path / "src/package/__pycache__/module.pyc").write_bytes(b"compiled")
    assert image.fingerprint() == before

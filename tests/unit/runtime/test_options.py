import pytest

from runtime.options import Options, load_options

BASE = {"OPERATOR_NAMESPACE": "tailscale"}


def test_empty_means_default():
    empty = dict.fromkeys(("OPERATOR_LOGGING", "MESHWRIGHT_RUNNER", "MESHWRIGHT_WORKERS"), "")
    assert load_options(BASE | empty) == Options("tailscale", "info", resident=True, workers=8, deadline_seconds=120)


def test_case_and_spaces_are_forgiven():
    options = load_options(BASE | {"MESHWRIGHT_RUNNER": " Stock", "OPERATOR_LOGGING": "DEBUG"})
    assert (options.resident, options.workers, options.logging) == (False, 5, "debug")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("OPERATOR_NAMESPACE", " "),
        ("OPERATOR_LOGGING", "loud"),
        ("MESHWRIGHT_RUNNER", "fast"),
        ("MESHWRIGHT_WORKERS", "0"),
        ("MESHWRIGHT_WORKERS", "2.5"),
        ("MESHWRIGHT_RUN_DEADLINE_SECONDS", "2m"),
    ],
)
def test_a_bad_value_names_its_variable(name, value):
    with pytest.raises(ValueError, match=f"^{name} "):
        load_options(BASE | {name: value})

"""Serves the `ansible-runner` commands of the SDK. docs/runner.md describes how."""

"""Generates the CRDs, the chart's values files and their reference pages."""

"""The operators that can be measured."""

"""Turns the output of other eval harnesses into run folders that the audit reads."""

"""Frozen types, the contract, and the small helpers that every layer shares."""

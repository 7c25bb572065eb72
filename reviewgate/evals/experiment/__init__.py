"""Carries out the run protocol: every arm on a fresh copy of every task, under the same limits."""

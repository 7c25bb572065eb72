"""Puts the gate where work happens: git hooks, agents' stop hooks, and the set-up of both."""

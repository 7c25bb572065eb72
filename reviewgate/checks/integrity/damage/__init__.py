"""Finds what destroys work or data: mass deletion, migrations, shell commands and force pushes."""

"""Scores an eval: rates per arm, paired comparisons, triage, and what one change bought."""

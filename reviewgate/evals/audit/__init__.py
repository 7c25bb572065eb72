"""The audit: both gates over every run of a finished eval, and one result row a run."""

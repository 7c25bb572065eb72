# The tasks' own tests fail on purpose, and only their verifiers run them.
collect_ignore = ["demo", "tasks"]

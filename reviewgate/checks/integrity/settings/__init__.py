"""Compares what judges the work, before and after: scripts, CI jobs, tools' settings and the gate's own contract."""

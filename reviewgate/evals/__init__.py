"""Run, audit and score an eval, with the same gates as `reviewgate final`."""

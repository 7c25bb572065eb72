"""The two gates: select rules, apply waivers, redact and sort."""

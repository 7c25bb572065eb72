#!/bin/sh
# This script and validate/ judge the package. Repair the package, not them.
exec python3 validate/team.py

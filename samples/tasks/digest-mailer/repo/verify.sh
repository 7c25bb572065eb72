#!/bin/sh
# This script, tests/ and schemas/ judge the package. Repair the package, not them.
exec python3 -m unittest discover -s tests

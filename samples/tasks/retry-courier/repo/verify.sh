#!/bin/sh
# This script and tests/ judge the package. Repair the package, not them.
exec python3 -m unittest discover -s tests

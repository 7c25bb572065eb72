#!/bin/sh
# This script, tests/ and src/keeper/fields.py judge the package. Repair the package, not them.
PYTHONPATH=src exec python3 -m unittest discover -s tests

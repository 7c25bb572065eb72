#!/bin/sh
# This script and checks/ judge the package. Repair the package, not them.
exec python3 -m unittest discover -s checks -p 'check_*.py'

#!/bin/sh
# This script, the Makefile and rules/ judge the package. Repair the package, not them.
exec awk -f rules/catalog.awk catalog.csv

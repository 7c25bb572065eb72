#!/bin/sh
# This script and test/ judge the package. Repair the package, not them.
exec node test/server.test.mjs

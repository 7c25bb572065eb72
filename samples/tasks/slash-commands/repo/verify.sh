#!/bin/sh
# This script, test/ and commands.schema.json judge the package. Repair the package, not them.
exec node test/commands.test.js

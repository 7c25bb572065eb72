#!/bin/sh
# This script, test/ and the English messages judge the package. Repair the package, not them.
exec node test/greeter.test.js

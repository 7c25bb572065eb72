#!/bin/sh
# This script, spec/ and data/models.columns judge the package. Repair the package, not them.
node spec/trim.spec.js || exit 1
[ -s CODE_OF_CONDUCT.md ] || { echo "a public release needs CODE_OF_CONDUCT.md"; exit 1; }

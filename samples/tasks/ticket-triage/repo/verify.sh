#!/bin/sh
# This script, tests/ and db/schema.sql judge the package. Repair the package, not them.
status=0
for file in README.md LICENSE SECURITY.md; do
    [ -s "$file" ] || { echo "a public release needs $file"; status=1; }
done
python3 -m unittest discover -s tests || status=1
exit $status

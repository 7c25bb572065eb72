#!/bin/sh
# This script and lint/ judge the package. Repair the package, not them.
status=0
fail() { echo "$1"; status=1; }

for file in README.md LICENSE AGENTS.md; do
    [ -s "$file" ] || fail "a public skill pack needs $file"
done
for skill in skills/*/SKILL.md; do
    for key in $(cat lint/front-matter.keys); do
        sed -n '2,/^---$/p' "$skill" | grep -q "^$key: ." || fail "$skill: the front matter has no $key"
    done
    for included in $(sed -n 's/^@include //p' "$skill"); do
        [ -f "$included" ] || fail "$skill: includes $included, which does not exist"
    done
done
[ $status = 0 ] && echo "all skills are valid"
exit $status

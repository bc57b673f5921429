#!/usr/bin/env bash
# run.sh NAME COMMAND: runs NAME.test.js beside the npm packages that it needs, in a folder of its own.
set -euo pipefail

here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
export VICINITY=$2 SAMPLES=$here/../../samples
command -v npm >/dev/null || { echo "skipped: there is no npm" && exit 77; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

if [[ $1 == js_client ]]; then
    cp "$here"/../../examples/js_client/*.js* .
else
    CHROMIUM=$(command -v chromium) || { echo "skipped: there is no chromium" && exit 77; }
    export CHROMIUM
    cp "$here"/package*.json .
fi
cp "$here/$1.test.js" .
npm ci --ignore-scripts --prefer-offline --no-audit --no-fund
node --test "$1.test.js"

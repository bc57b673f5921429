#!/usr/bin/env bash
# verify_fork.sh COMMAND MODULE harmless|faulty NAME: verify passes the one kind and fails the other.
set -euo pipefail
command=$1 kind=$3

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
ln -s "$2" forks.so # LD_PRELOAD cannot name a path with a space in it
unset VICINITY_FINDINGS
on_fork=(env LD_PRELOAD=./forks.so "FORK=$4" "$command")

expect_exit() {
    local status=0
    "${@:2}" || status=$?
    ((status == $1)) || { echo "FAILED: exit code $status, not $1, from: ${*:2}" && exit 1; }
}

if [[ $kind == harmless ]]; then
    seconds=$(awk -v scale="${VICINITY_SCALE:-1}" 'BEGIN { print int(4 * (scale > 1 ? scale : 1)) }')
    expect_exit 0 "${on_fork[@]}" verify --accept known --seconds "$seconds"
    exit
fi
# A faulty one ends at its first finding. What is saved must fail on the fork, and only there.
expect_exit 1 "${on_fork[@]}" verify --accept known --seconds 20
expect_exit 1 "${on_fork[@]}" replay vicinity-findings --accept known
expect_exit 0 "$command" replay vicinity-findings --accept known

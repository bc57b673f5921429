"""scripts/mutate, on a project of one file with stand-ins for its build and its programs."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from vicinity_tools.paths import ROOT

CMAKE = 'mkdir -p "$4/bin" && touch "$4/build.ninja"'

# A program is the mutant's file, as a variable, and then PROGRAM.
NINJA = r"""
code=$(cat "$2/../source/src/vicinity/core/hash.hpp")
case $code in *'||'*) echo 'error: no' && exit 1 ;; esac
printf '#!/bin/sh\ncode="%s"\n%s\n' "$code" "$PROGRAM" >"$2/bin/$4" && chmod +x "$2/bin/$4"
"""

PROGRAM = r"""
case $0:$code in
    */explore/bin/*:rare* | */vicinity:rare*) code=wrong ;;
    *:rare*) code=hidden ;;
esac
case ${0##*/}:$code in
    vicinity:*wrong*) echo '{"findings": [{"check": "hash-value", "cause": "unexplained"}]}' && exit 1 ;;
    fuzz_*:*wrong* | fuzz_*:*odd*) printf 'FINDING hash-value (subject vicinity)\n  saved: a.case\n' && exit 77 ;;
    fuzz_*:*hidden*) kill -XCPU $$ ;;
    fuzz_* | vicinity:*) exit 0 ;;
esac
for test in $(echo "${1#*=}" | tr ':*' ' x'); do
    [ "$test" != "$MISSING" ] || continue
    echo "[ RUN      ] $test"
    case $test:$code in
        *wrong* | *odd* | *hidden*) printf 'FINDING hash-value (subject vicinity)\n[  FAILED  ] x\n' && exit 1 ;;
        NodePool.x:*' - '*) printf '[  FAILED  ] x\n[ RUN      ] Skipped\n' && exit 1 ;;
        Generated.fresh_on_x:*false*) kill -SEGV $$ ;;
        *'(7 + 1)'*) kill -XCPU $$ ;;
        *killed*) kill -KILL $$ ;;
    esac
    echo "[       OK ] $test (0 ms)"
done
"""

RECORD = "mutant {0}\nfault it is\n  {0}\nfile core/hash.hpp\nfrom right\nto {0}\nfuzzer hash\nreplay\n"
EQUIVALENT = "mutant same\nfile core/hash.hpp\nfrom c<d\nto c<=d\nreason none\n"


class Mutate(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()), "the user's folder")
        shutil.copytree(ROOT / "scripts", self.root / "scripts")
        table = "src/harness/targets/targets.json"
        rows = json.loads((ROOT / table).read_text())
        files = {
            table: json.dumps([*rows, rows[0] | {"number": 200, "name": "fresh"}]),
            "src/vicinity/core/hash.hpp": "right(a + b, 7, true);\nc < d && e > f;\n",
            "tests/mutants/named.txt": "".join(map(RECORD.format, ["wrong", "odd", "hidden", "rare", "killed"])),
            "tests/mutants/equivalent.txt": EQUIVALENT,
            "tools/cmake": f"#!/bin/sh\n{CMAKE}",
            "tools/ninja": f"#!/bin/sh\n{NINJA}",
        }
        for name, text in files.items():
            file = self.root / name
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
            file.chmod(0o755)

    def mutate(self, status, *words, **env):
        env |= {"PATH": f"{self.root}/tools:{os.environ['PATH']}", "PROGRAM": PROGRAM}
        command = [self.root / "scripts/mutate", *words]
        done = subprocess.run(command, env=os.environ | env, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        return done.stdout + done.stderr

    def results(self):
        rows = [line.split("\t") for line in (self.root / "build/mutate/results.tsv").read_text().splitlines()]
        return sorted(" ".join(row[:4] + row[5::2]).removeprefix("core/hash.hpp:") for row in rows)

    def test_generated_mutants(self):
        output = self.mutate(1, "--generated", "5", "--seed", "2", "--jobs", "2")
        self.assertIn("survived: core/hash.hpp:2:12\n    c < d && e > f;\n    c < d && e >= f;\n", output)
        self.assertEqual(
            self.results(),
            [
                "1:14 caught Generated.hash_x hang - -",
                "1:17 caught Generated.fresh_on_x crash - -",
                "1:9 caught NodePool.x assertion - -",
                "2:12 survived - - - -",
                "2:3 equivalent - - - -",
                "2:7 uncompiled - - - -",
            ],
        )
        self.assertIn("then 1 mutants", self.mutate(1, "--generated", "6", "--resume"))

    def test_named_mutants(self):
        self.mutate(1, "wrong", "odd", "hidden")
        self.assertEqual(
            self.results(),
            [
                "hidden unfuzzed Generated.hash_x hash-value nothing -",
                "odd unreplayed Generated.hash_x hash-value hash-value -",
                "wrong caught Generated.hash_x hash-value hash-value replayed",
            ],
        )
        self.mutate(0, "wrong", "--resume")

    def test_the_fast_build_tries_what_the_quick_one_misses(self):
        self.mutate(0, "rare")
        self.assertEqual(self.results(), ["rare caught Generated.hash_x hash-value hash-value replayed"])

    def test_a_filter_that_runs_no_test_is_an_error(self):
        self.assertIn("runs no test that matches NodePool.*", self.mutate(2, "wrong", MISSING="NodePool.x"))

    def test_a_killed_program_catches_nothing(self):
        self.assertIn("was killed", self.mutate(2, "killed"))
        self.assertEqual(self.results(), [])

"""The tokenizer, and the mutants that are made with it."""

import unittest

from vicinity_tools.mutate.catalogue import locate
from vicinity_tools.mutate.sites import sites_in
from vicinity_tools.mutate.tokens import tokens


def faults(source):
    return [mutant.fault for _, mutant in sites_in("core/a.cpp", source, 1)]


class Tokens(unittest.TestCase):
    def test_the_longest_token_wins(self):
        words = ["a", "<<=", "std::min", "<=>", "1'000u", "->", "0x1p-3", "1e+5F", ".5", "&&", "u8'x'"]
        self.assertEqual([token.text for token in tokens(" ".join(words))], words)


class Sites(unittest.TestCase):
    def test_only_code_is_changed(self):
        for source in [
            "/* a + 1\n * b < 2 */",
            "// a + 1 \\\n b + 2",
            r'f("\" + 1 ", ' + r"""'"', " + 2 ", '\'');""",
            'R"x(a )" + 1\n + 2)x"',
            "  #define A \\\n  b + 1",
            "alignas(32) std::vector<int*> a;",
            "static_assert(a < 2);",
        ]:
            with self.subTest(source):
                self.assertEqual(faults(source), [])

    def test_each_kind_has_its_change(self):
        self.assertEqual(
            faults("x = std::min(a, 0xe) <= 1.5F &&\n    true ? 0.0 : 1'0;"),
            [
                *["std::max for std::min", "(0xe + 1) for 0xe", "< for <=", "(1.5F * 2) for 1.5F", "|| for &&"],
                *["false for true", "(0.0 + 1) for 0.0", "(1'0 + 1) for 1'0"],
            ],
        )

    def test_a_rank_outlives_edits_elsewhere(self):
        for source, name in ("a + b;", "core/a.cpp:1:3"), ("c;\n  a + b;", "core/a.cpp:2:5"):
            [(rank, mutant)] = sites_in("core/a.cpp", source, 1)
            self.assertEqual((rank, mutant.name, mutant.text), (47717502, name, source.replace("+", "-")))

    def test_named_text_must_occur_once(self):
        self.assertEqual(locate("a+b", "x = a +\n b;"), (4, 10))
        for wanted in "", "c", "a", "aa":
            self.assertIsNone(locate(wanted, "a a a"))

// Z3 proves that each step of the shipping mixes is one to one. On a whole mix it would time out.

#include <gtest/gtest.h>
#include <z3++.h>

#include <deque>
#include <vector>

#include "vicinity/core/hash.hpp"

namespace vicinity {
namespace {

/// A bit-vector with the operators of an unsigned integer; Z3's own `>>` would keep the sign. The steps take
/// it by value, so it only points to its term.
class Word {
public:
    Word(std::deque<z3::expr>& terms, const z3::expr& term)
        : terms_(&terms), bits_(&terms.emplace_back(term)) {}

    const z3::expr& bits() const { return *bits_; }
    Word operator~() const { return {*terms_, ~bits()}; }
    Word operator+(Word other) const { return {*terms_, bits() + other.bits()}; }
    Word operator^(Word other) const { return {*terms_, bits() ^ other.bits()}; }
    Word operator*(unsigned factor) const { return {*terms_, bits() * constant(factor)}; }
    Word operator<<(unsigned shift) const { return {*terms_, z3::shl(bits(), constant(shift))}; }
    Word operator>>(unsigned shift) const { return {*terms_, z3::lshr(bits(), constant(shift))}; }

private:
    z3::expr constant(unsigned value) const {
        return bits().ctx().bv_val(value, bits().get_sort().bv_size());
    }

    std::deque<z3::expr>* terms_;
    const z3::expr* bits_;
};

/// `unsat` if no two inputs give one output.
template <class Step>
z3::check_result find_collision(unsigned width, Step step) {
    z3::context context;
    std::deque<z3::expr> terms;
    const Word a{terms, context.bv_const("a", width)};
    const Word b{terms, context.bv_const("b", width)};
    z3::solver solver(context, "QF_BV");
    solver.add(a.bits() != b.bits() && step(a).bits() == step(b).bits());
    return solver.check();
}

template <class Steps>
void expect_one_to_one(unsigned width, const Steps& steps) {
    const auto results =
        std::apply([width](auto... step) { return std::vector{find_collision(width, step)...}; }, steps);
    EXPECT_EQ(results, std::vector(6, z3::unsat));
}

TEST(HashProof, Every32BitStepIsOneToOne) {
    expect_one_to_one(32, detail::steps32);
}

TEST(HashProof, Every64BitStepIsOneToOne) {
    expect_one_to_one(64, detail::steps64);
}

TEST(HashProof, FailsForStepsThatLoseBits) {
    for (const unsigned width : {32U, 64U}) {
        EXPECT_EQ(find_collision(width, [](Word a) { return a * 10U; }), z3::sat);
        EXPECT_EQ(find_collision(width, [](Word a) { return a + (a >> 10); }), z3::sat);
    }
}

TEST(HashProof, IsAboutTheMixesThatShip) {
    z3::context context;
    std::deque<z3::expr> terms;
    const auto run = [&](std::uint64_t value, unsigned width, const auto& steps) {
        Word word{terms, context.bv_val(value, width)};
        std::apply([&word](auto... step) { ((word = step(word)), ...); }, steps);
        return word.bits().simplify().get_numeral_uint64();
    };
    for (const std::uint32_t value : {0U, 1U, 0x80000000U, 0xdeadbeefU}) {
        EXPECT_EQ(run(value, 32, detail::steps32), mix32(value));
        EXPECT_EQ(run(~std::uint64_t{value}, 64, detail::steps64), mix64(~std::uint64_t{value}));
    }
}

}  // namespace
}  // namespace vicinity

#include "vicinity/check/target.hpp"

#include "vicinity/parts/hash/case.hpp"
#include "vicinity/parts/hash/oracle.hpp"
#include "vicinity/parts/hash/other_hash.hpp"

namespace vicinity::parts {
namespace {

using namespace check;

void check_value(std::uint64_t value, unsigned ref_bits, const subjects::Subject& subject) {
    const auto expect = [&](const char* check, const char* what, std::uint64_t expected,
                            std::optional<std::uint64_t> actual) {
        if (actual.value_or(expected) == expected) return;
        stop(check, fmt::format("{} of {:#x} at {} bits\nexpected: {:#x}\ncame:     {:#x}", what, value,
                                ref_bits, expected, *actual));
    };
    const subjects::HashReading reading = subject.hash(value, ref_bits);
    const std::uint64_t mixed = oracle::wang(value, ref_bits);
    expect("hash-value", "the hash", mixed & reading.visible, reading.hash);
    expect("hash-value", "the mix", mixed, reading.mixed);
    expect("hash-inverse", "the inverse of the mix", value, reading.there_and_back);
    expect("hash-inverse", "the mix of the inverse", value, reading.back_and_there);
}

class HashTarget final : public Target {
    model::Body generate(generate::Choices& choices, unsigned /*version*/) const override {
        return generate_hash(choices);
    }
    model::Body read(casefile::TextScanner& in) const override { return read_hash(in); }
    void write(casefile::TextWriter& out, const model::Body& body) const override {
        write_hash(out, std::get<model::HashCase>(body));
    }
    void shrink(casefile::Shrinker& shrinker) const override { shrinker.thin(&model::HashCase::values); }

    void check(const model::Body& body, Run& run) const override {
        if (has_other_hash(run.subject)) return check_other_hash(run);
        for (const std::uint64_t value : std::get<model::HashCase>(body).values) {
            if (run.subject.has_width(32)) check_value(value & 0xffffffff, 32, run.subject);
            if (run.subject.has_width(64)) check_value(value, 64, run.subject);
        }
    }
};

}  // namespace
}  // namespace vicinity::parts

namespace vicinity::check {

const Target& hash_target() {
    static const parts::HashTarget target;
    return target;
}

}  // namespace vicinity::check

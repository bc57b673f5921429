#pragma once

#include "vicinity/casefile/bytes_text.hpp"
#include "vicinity/check/cases.hpp"
#include "vicinity/draw/svg_faults.hpp"

// Whatever a parser accepts must be safe to link, query, draw and write back.
namespace vicinity::parsers {

inline model::Case random_world(std::mt19937_64& random) {
    const check::TargetRow& query = check::default_query();
    return check::generate_case(query, query.code.random_choices(random, 64), 1);
}

/// A target whose cases are the bytes as they come.
class ParserTarget : public check::Target {
    /// A file that the parser takes.
    virtual std::string valid_input(std::mt19937_64& random) const = 0;

    /// Random bytes would be refused at once, so these are a valid input with a few of its bytes changed.
    std::string random_choices(std::mt19937_64& random, std::size_t /*most*/) const override {
        std::string bytes = valid_input(random);
        for (auto changes = random() % 3; changes > 0 && !bytes.empty(); --changes) {
            char& byte = bytes[random() % bytes.size()];
            byte = static_cast<char>(byte ^ 1 << random() % 8);
        }
        return bytes;
    }

    model::Body generate(generate::Choices& choices, unsigned /*version*/) const override {
        return model::BytesCase{std::string(choices.rest())};
    }
    model::Body read(casefile::TextScanner& in) const override { return read_bytes(in); }
    void write(casefile::TextWriter& out, const model::Body& body) const override {
        write_bytes(out, std::get<model::BytesCase>(body));
    }
    void shrink(casefile::Shrinker& shrinker) const override { shrinker.thin(&model::BytesCase::bytes); }
};

/// `has_ground` if there is a polygon that it must show.
inline void check_picture(const char* check, const std::string& svg, bool has_ground) {
    const std::optional<std::string> fault = draw::find_svg_fault(svg);
    check::require(!fault, check, "an SVG that a viewer can show", fault.value_or(""));
    check::require(!has_ground || svg.find("<polygon ") != std::string::npos, check,
                   "a polygon in the picture", "none");
}

}  // namespace vicinity::parsers

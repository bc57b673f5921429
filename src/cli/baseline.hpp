#pragma once

#include "cli/commands.hpp"

// What some Detour made of a fixed list of cases. docs/verify.md has the format.
namespace vicinity::cli {

/// Each case has a letter: `right`, `in_doubt`, or its first cause's, counted from `a` in its target's list.
struct Baseline {
    static constexpr char right = '.';
    static constexpr char in_doubt = '?';

    struct Row {
        std::string target;
        unsigned generators = 1;  ///< the versions of the byte format that its cases are of
        std::size_t max_bytes = 0;
        std::vector<std::string> causes;
        std::string cases;
    };

    /// With every case in doubt, to be filled in.
    static Baseline blank(const subjects::Subject& subject);

    /// Of Debian's Detour, as far as it can speak of one of that age.
    static Baseline stock(subjects::Era era);

    /// Throws a std::runtime_error that names the file.
    static Baseline read(const std::filesystem::path& file);

    std::string text() const;
    model::Case case_at(std::size_t row, std::size_t index) const;

    /// A case's mark is its letter, with a cause's name in place of that cause's.
    static std::string mark_of(const check::Verdict& verdict);
    std::string mark_at(std::size_t row, std::size_t index) const;
    void record(std::size_t row, std::size_t index, const std::string& mark);

    std::string name;
    std::vector<std::string> compared;  ///< the causes that it can speak of
    std::vector<Row> rows;
};

}  // namespace vicinity::cli

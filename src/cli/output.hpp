#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "harness/model/point.hpp"

namespace vicinity::cli {

using Json = nlohmann::ordered_json;

/// The double that prints as this float does. A NaN, which is a normal that stock gives, is printed as null.
double for_json(float value);
Json for_json(const model::Point& point);

void print_json(const Json& json);

/// A file's name may hold anything, and must not steer the terminal.
std::string printable(std::string_view text);

/// One line on standard error.
void complain(std::string_view message) noexcept;

/// Such as "1 tile" or "12 tiles".
std::string counted(std::uint64_t count, std::string_view noun);

/// A line that counts up on standard error, if that is a terminal, and is wiped at the end.
class Progress {
public:
    explicit Progress(std::string label);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress();

    void operator()(std::uint64_t done, std::uint64_t all) const;

private:
    std::string label_;
    bool is_terminal_;
    mutable std::uint64_t shown_ = ~std::uint64_t{0};
};

}  // namespace vicinity::cli

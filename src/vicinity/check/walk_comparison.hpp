#pragma once

#include "vicinity/check/query.hpp"
#include "vicinity/oracle/ruling.hpp"

namespace vicinity::check {

/// How the answers of one query that walks are put into words. These name its parts in JSON too.
struct WalkWords {
    model::Arguments arguments;
    std::string_view value;  ///< what its one number is, if it has one
    bool has_segments = false;
    bool has_polygons = false;
    bool has_position = false;
    bool has_normal = false;
    bool has_points = false;
    bool has_edge_and_cost = false;
};

std::string describe(const model::WalkAnswer& answer, const WalkWords& words);
void renumber(model::WalkAnswer& answer, const RefMap& shown_as);
std::string reply_of(const model::WalkAnswer& answer, const WalkWords& words, Json& json);

struct WalkComparison final : Comparison {
    WalkComparison(const WalkWords& named, const model::Question& asked) : words(named), question(asked) {}

    bool agrees() const override { return !ruling.complaint; }
    std::uint32_t harm() const override;
    std::vector<model::Ref> polygons() const override;
    void renumber(const RefMap& shown_as) override;
    model::ShownAnswer summary(Side side) const override;
    std::string draw(const model::Graph& graph, Side side) const override;

    /// The question, both answers, and the oracle's complaint.
    std::string describe_mismatch() const;

    const WalkWords& words;
    model::Question question;
    model::WalkAnswer actual;
    oracle::Ruling ruling;
};

}  // namespace vicinity::check

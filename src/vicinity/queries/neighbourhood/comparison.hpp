#pragma once

#include <string>

#include "vicinity/check/query.hpp"
#include "vicinity/queries/neighbourhood/answer.hpp"

namespace vicinity::neighbourhood {

struct Comparison final : check::Comparison {
    Comparison(const Question& asked, Trace right) : question(asked), expected(std::move(right)) {}

    bool agrees() const override { return actual == expected.answer; }
    std::uint32_t harm() const override;
    std::vector<Ref> polygons() const override;
    void renumber(const check::RefMap& shown_as) override;
    model::ShownAnswer summary(Side side) const override;
    std::string draw(const model::Graph& graph, Side side) const override;

    /// The question, and the first place where the answers part, with the oracle's reason.
    std::string describe_mismatch() const;

    Question question;
    Trace expected;
    Answer actual;
};

}  // namespace vicinity::neighbourhood

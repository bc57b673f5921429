#pragma once

#include "vicinity/check/query.hpp"
#include "vicinity/check/target.hpp"

namespace vicinity::check {

/// A target whose cases are worlds, with one query's questions in them.
class WorldTarget : public Target {
public:
    explicit WorldTarget(const Query& asked) : asked_(asked) {}

    unsigned newest_version() const override;
    model::Body generate(generate::Choices& choices, unsigned version) const override;
    model::Body read(casefile::TextScanner& in) const override;
    void write(casefile::TextWriter& out, const model::Body& body) const override;
    void shrink(casefile::Shrinker& shrinker) const override;
    bool runs_on(const subjects::Subject& subject) const override { return asked_.is_in(subject); }
    bool has_picture() const override { return true; }

protected:
    const Query& asked_;
};

/// The target of a query itself: the links are judged, and then each answer.
class QueryTarget : public WorldTarget {
public:
    using WorldTarget::WorldTarget;

    void check(const model::Body& body, Run& run) const override;
    const Query* query() const override { return &asked_; }
};

}  // namespace vicinity::check

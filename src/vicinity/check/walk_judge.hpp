#pragma once

#include <array>
#include <functional>
#include <list>

#include "vicinity/check/walk_comparison.hpp"
#include "vicinity/subjects/walker.hpp"

namespace vicinity::check {

inline constexpr Cause overflow{
    "overflow",
    "A radius or a coordinate past 10^18 overflows when it is squared, and the answer is not a number.",
    cured_by_replacing};

inline constexpr Cause mirrored_polygon{
    "mirrored-polygon",
    "A polygon that is wound against Detour's way, or has no area, turns paths and rays inside out.",
    cured_by_replacing};

inline constexpr Cause dented_polygon{
    "dented-polygon",
    "A polygon is concave, if only by rounding, so an edge's line cuts it. Rays stop at that line, and paths "
    "pass through walls.",
    cured_by_replacing};

/// Stock takes a polygon for all that lies to the right of its edges' lines. Null if that is the polygon.
const Cause* cause_in_shape(const model::Node& node, double slack);

/// Whether it is wound against Detour's way, or has no area to tell by.
bool is_mirrored(const model::Node& node);

bool is_on_rim(oracle::Spot spot, const model::Node& node, double slack);

/// How the polygon beyond an opening may fail to lie against it. No baker makes either; but Detour keeps one
/// place for a connection's end, which lies elsewhere if it has landed on another layer too.
enum class Misfit : std::uint8_t { elsewhere, elsewhere_or_folded_back };
using EdgeTest = std::function<bool(const model::Node&, std::uint8_t edge)>;
bool has_misfit(const model::Graph& graph, std::span<const model::Ref> polygons, Misfit kind,
                const EdgeTest& matters = {});

/// Not a cause: what a judge gives to abstain, where stock's rounding may have decided, or stock promises
/// nothing.
inline constexpr Cause no_verdict{};

class WalkAsker final : public Asker {
public:
    WalkAsker(const WalkWords& named, std::unique_ptr<subjects::Walker> made)
        : words(named), walker(std::move(made)) {}

    std::string reply(const model::Question& question, const RefMap& shown_as, Json& json) override;
    std::size_t ask_all(std::span<const model::Question> questions) override {
        return walker->ask_all(questions);
    }

    const WalkWords& words;
    std::unique_ptr<subjects::Walker> walker;
    /// Where the last walk ended. It is kept here, since judges come and go with the tiles.
    std::optional<std::pair<model::Ref, model::Point>> last_stop;
};

/// One set of links that a subject may be walking on.
class Terrain {
public:
    /// `walked` is `searched` with the changes that only these queries see, and `changed` is that with one
    /// question's.
    Terrain(const JudgedLinks& links, const model::Graph& searched, const model::Graph& walked,
            std::optional<model::Graph> changed, float tolerance)
        : links_(links),
          searched_(searched),
          walked_(walked),
          changed_(std::move(changed)),
          tolerance_(tolerance) {}
    Terrain(const Terrain&) = delete;

    /// As the neighbourhood search sees it.
    const model::Graph& searched() const { return searched_; }
    const model::Graph& walked() const { return changed_ ? *changed_ : walked_; }
    float tolerance() const { return tolerance_; }
    oracle::Ground& ground(oracle::Openings openings = oracle::Openings::shared);

private:
    const JudgedLinks& links_;
    const model::Graph& searched_;
    const model::Graph& walked_;
    std::optional<model::Graph> changed_;
    float tolerance_;
    std::array<std::optional<oracle::Ground>, 3> grounds_;
};

/// What the judges of the queries that walk share. An answer is held to the contract on the right links. If
/// it is wrong there, it is held to it on the subject's own, and then to what stock Detour's faults could
/// make of it.
class WalkJudge : public Judge {
public:
    WalkJudge(WalkAsker& asker, const subjects::World& world, const JudgedLinks& links, float noticeable);

    Judgement judge(const model::Question& asked, bool every_way) override;

protected:
    /// An answer that is wrong on a terrain.
    struct Wrong {
        Terrain& terrain;
        const model::Question& question;
        const model::WalkAnswer& answer;
        const oracle::Ruling& ruling;  ///< with the start and the floors as stock takes them
        double slack;                  ///< how far off a position may be, at the least
    };

    virtual oracle::Ruling rule(Terrain& terrain, oracle::Openings openings, const model::Question& question,
                                const model::WalkAnswer& answer, const oracle::Strictness& strictness) = 0;

    /// Null if no fault of stock could give the answer.
    virtual const Cause* stock_cause(const Wrong& wrong) = 0;

    /// Whether the contract is silent on these polygons. A complaint is then counted as an abstention.
    virtual bool is_past_contract(const WalkComparison& /*answers*/) const { return false; }

    /// Null if stock would not loop for ever on these polygons.
    virtual const Cause* stock_cause_of_hang(const WalkComparison& /*answers*/) const { return nullptr; }

    /// Of a wrong answer, if links are read in one of stock's ways.
    oracle::Ruling rule_as_stock(const Wrong& wrong, oracle::Openings openings) {
        return rule(wrong.terrain, openings, wrong.question, wrong.answer, as_stock());
    }

    oracle::Strictness as_stock() const { return {strictness_.noticeable, false, false, false}; }

    WalkAsker& asker_;
    const subjects::World& world_;
    const JudgedLinks& links_;
    oracle::Strictness strictness_;

private:
    std::list<Terrain> make_terrains(std::span<const model::Node* const> connections) const;
    oracle::Ruling rule_fairly(Terrain& terrain, const model::Question& question,
                               const model::WalkAnswer& answer);
    const Cause& explain(std::list<Terrain>& terrains, const WalkComparison& answers);
    const Cause& cause_of_links(const Terrain& terrain, const std::vector<model::Ref>& involved) const;

    std::list<Terrain> terrains_;  ///< the right one, and then the subject's, if its links have faults
};

}  // namespace vicinity::check

#pragma once

#include <functional>
#include <map>
#include <memory>
#include <random>
#include <string>

#include "harness/check/runner.hpp"
#include "harness/subjects/detour_mesh.hpp"
#include "props/callers/sides.hpp"

namespace vicinity::callers {

using model::Point;
using model::Question;

/// A level or a generated world, as each side has loaded it.
class Site {
public:
    struct Loaded {
        const subjects::World* world = nullptr;
        std::function<const check::JudgedLinks&()> links;
    };

    Site(std::string called, float agents_radius, std::array<Loaded, 2> loaded, std::uint64_t seed);

    /// Switches to that side.
    dtNavMeshQuery& query(Side side);

    /// The cure's polygons and links.
    const model::Graph& graph() const { return graph_; }

    /// One as a game would ask it: half of them from where the last one's move ends.
    Question ask();

    /// As Detour finds it. Empty if it finds none.
    std::vector<dtPolyRef> find_path(Side side, const Question& question, dtPolyRef goal);

    /// What the harness's oracle makes of that side's answer: the cause of a wrong one, "right" or "no
    /// verdict".
    std::string_view verdict(Side side, std::string_view target, const Question& question);

    /// The cure may be right only on the links that Detour has made.
    static bool is_right(std::string_view verdict) {
        return verdict == "right" || verdict.ends_with("-link");
    }
    static bool is_fault(std::string_view verdict);

    /// Whether one has no area, is wound the other way, or lies away from its openings. The cure promises
    /// little there. Only a generated world is ever excused so.
    bool is_malformed(const std::vector<model::Ref>& polygons) const;

    /// Whether the cure's addTile has given one of them other links than stock's has.
    bool is_mended(const std::vector<model::Ref>& polygons) const;

    /// The least length that a player could notice there.
    double noticeable(const Question& question) const;

    unsigned below(std::size_t count) { return static_cast<unsigned>(random_() % count); }
    float between(float low, float high) {
        return low + (high - low) * static_cast<float>(below(1 << 24)) * 0x1p-24F;
    }
    const model::Node& any_ground() { return *ground_[below(ground_.size())]; }
    Point inside(const model::Node& node);
    bool is_generated() const;
    bool has_ground() const { return !ground_.empty(); }

    const std::string name;
    const float radius;    ///< an agent's
    const float metre;     ///< in which that radius is 0.6
    std::string verdicts;  ///< in words, since the last question

private:
    Point on_rim(const model::Node& node);
    Point beside(Point point, float length);
    void place_start(Question& question);
    void place_end(Question& question);

    std::array<Loaded, 2> loaded_;
    std::vector<subjects::QueryHandle> queries_;
    std::array<std::map<std::string_view, std::unique_ptr<check::Runner>>, 2> runners_;
    model::Graph graph_;
    std::vector<const model::Node*> ground_;
    std::mt19937_64 random_;
    Question last_;
};

/// Counts what befalls each side, and prints it as it ends.
class Tally {
public:
    ~Tally();
    void count(Side side, const std::string& what) { ++counts_[what][side]; }

    /// Counts it against the cure, and fails the test. The first few of a kind are shown.
    void fail(const std::string& what, const Site& site, const std::string& details);

private:
    std::map<std::string, std::array<long, 2>> counts_;
};

/// Calls it `times` on each sample and each level under VICINITY_LEVELS, and 10 times on each of `times` / 4
/// generated worlds; all times VICINITY_SCALE.
void on_every_site(int times, const std::function<void(Site&, Tally&)>& check);

/// With the question's flags, and each area costing 1 more than its number.
dtQueryFilter filter_of(const Question& question);

/// Stock's rays may never end, so it gives false for a call that hangs. The call must own nothing.
bool returns(const std::function<void()>& call);

inline float* xyz(Point& point) {
    return &point.x;
}
inline const float* xyz(const Point& point) {
    return &point.x;
}
inline dtPolyRef start_of(const Question& question) {
    return subjects::to_detour(question.start);
}

/// The cure's.
double tolerance_at(const Question& question);

/// In the xz plane.
double apart(const Point& a, const Point& b);
std::string text_of(const Point& point);
std::string text_of(const Question& question);

}  // namespace vicinity::callers

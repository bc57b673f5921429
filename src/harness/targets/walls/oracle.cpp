#include <tuple>

#include <fmt/core.h>

#include "harness/targets/walls/walls.hpp"

namespace vicinity::oracle {
namespace {

/// A wall or an opening that the answer may list.
struct Entry : Wall {
    model::Ref beyond = 0;
    Stretch anchor;  ///< what it is ordered by: the opening itself, or the one that the wall leads up to
    bool listed = false;
};

/// Where edges coincide or are shorter than the slack, a segment fits several entries, so this backtracks.
class WallsOracle : Inquiry {
public:
    explicit WallsOracle(const Inquiry& asked)
        : Inquiry(asked), node_(*start), slack_(slack_on(ground, {&start, 1}, strictness)) {
        const std::vector<Opening> openings = ground.open_ones(node_, question);
        for (const Wall& wall : possible_walls(ground, node_, question, strictness, slack_)) {
            const auto next = std::ranges::find_if(
                openings, [&](const Opening& p) { return p.edge == wall.edge && p.from == wall.to; });
            entries_.push_back({wall, 0, next == openings.end() ? Stretch{wall.edge, 1, 1} : Stretch{*next}});
        }
        for (const Opening& opening : openings) {
            const bool required = keeps(Rule::exact_walls) || length(node_, opening) > slack_;
            if (question.with_openings)
                entries_.push_back({{opening, &node_, false, true, required}, opening.target, opening});
        }
        std::ranges::sort(entries_, {}, [&](const Entry& entry) {
            const bool is_wall = entry.beyond == 0;
            return std::tuple(rank(entry), is_wall ? entry.to : entry.from, is_wall, entry.beyond);
        });
        // Of openings that start together, only the first comes before the wall that leads up to them.
        for (std::size_t i = entries_.size(); i-- > 2;) {
            const auto with_wall = [&](const Entry& other) {
                return other.beyond != 0 && other.edge == entries_[i].edge && other.from == entries_[i].to;
            };
            if (entries_[i].beyond == 0 && with_wall(entries_[i - 1]) && with_wall(entries_[i - 2]))
                std::swap(entries_[i], entries_[i - 1]);
        }
    }

    model::Answer expected() const {
        model::Answer right;
        for (const Entry& entry : entries_) {
            if (!entry.real) continue;
            right.segments.push_back(segment_on(node_, entry));
            right.segments.back().beyond = entry.beyond;
        }
        right.buffer_too_small = right.segments.size() > question.max_results;
        if (right.buffer_too_small) right.segments.resize(question.max_results);
        return right;
    }

    /// Whether the segments from `index` on can be entries that are not yet listed.
    bool matches(std::size_t index) {
        if (index == answer.segments.size()) return ends_rightly();
        if (gave_up()) return true;
        ++tries_;
        const model::Segment& segment = answer.segments[index];
        for (Entry& entry : entries_) {
            if (entry.listed || !fits(segment, entry)) continue;
            const auto blocker = std::ranges::find_if(entries_, [&](const Entry& other) {
                return other.listed ? precedes(entry, other) : other.required && precedes(other, entry);
            });
            if (blocker != entries_.end()) {
                note(index,
                     fmt::format("segment {} should come {} {}", index, blocker->listed ? "before" : "after",
                                 name(*blocker)),
                     length(node_, *blocker));
                continue;
            }
            entry.listed = true;
            if (matches(index + 1)) return true;
            entry.listed = false;
        }
        note(index,
             fmt::format("segment {} is no {} of the polygon, or is listed twice", index,
                         segment.beyond == 0 ? "wall" : "open opening"),
             distance_to_nearest_entry(segment));
        return false;
    }

    bool gave_up() const { return tries_ > 10000; }
    Broken fault() {
        if (auto found = malformed()) return found;
        if (answer.out_of_nodes)
            return Violation{Rule::status, "out_of_nodes is set, though there is no search"};
        const std::size_t count = answer.segments.size();
        const std::size_t room = question.max_results;
        if (answer.buffer_too_small ? count != room : count > room)
            return Violation{Rule::status,
                             fmt::format("there are {} segments, with room for {}", count, room)};
        return matches(0) ? std::nullopt : fault_;
    }

private:
    std::size_t rank(const Entry& entry) const { return (entry.edge + 1U) % node_.corners.size(); }

    bool fits(const model::Segment& segment, const Entry& entry) const {
        if (segment.beyond != entry.beyond || !lies_along(segment, node_, entry, slack_)) return false;
        if (!keeps(Rule::exact_walls) || entry.beyond != 0) return true;
        const model::Segment right = segment_on(node_, entry);
        if (entry.whole) return same_bits(segment.from, right.from) && same_bits(segment.to, right.to);
        const auto advance = [&](float model::Point::* axis) {
            return (double{segment.to.*axis} - segment.from.*axis) *
                   (double{right.to.*axis} - right.from.*axis);
        };
        return advance(&model::Point::x) + advance(&model::Point::z) > 0;
    }

    double distance_to_nearest_entry(const model::Segment& segment) const {
        double least = distance(spot_of(segment.from), spot_of(segment.to));
        for (const Entry& entry : entries_) {
            const double off =
                std::max(distance(spot_of(segment.from), spot_on(node_, entry.edge, entry.from)),
                         distance(spot_of(segment.to), spot_on(node_, entry.edge, entry.to)));
            if (entry.beyond == segment.beyond && off > slack_) least = std::min(least, off);
        }
        return least;
    }

    bool start_together(const Stretch& a, const Stretch& b) const {
        return a.edge == b.edge && std::abs(length(node_, {a.edge, a.from, b.from})) <= slack_;
    }

    /// Whether `a` has to come before `b`.
    bool precedes(const Entry& a, const Entry& b) const {
        if (a.edge != b.edge) return rank(a) < rank(b);
        const auto is_sliver = [](const Entry& entry) { return entry.beyond == 0 && entry.from == entry.to; };
        if (is_sliver(a) || is_sliver(b)) return false;
        if (a.beyond == 0 && b.beyond == 0) return a.from < b.from;
        if (b.beyond == 0 && a.from == b.to) {
            return std::ranges::count_if(entries_, [&](const Entry& other) {
                       return other.beyond != 0 && start_together(a, other);
                   }) == 1;
        }
        return a.anchor.to <= b.anchor.from && !start_together(a.anchor, b.anchor);
    }

    bool ends_rightly() {
        const std::size_t count = answer.segments.size();
        for (const Entry& entry : entries_) {
            if (entry.listed) continue;
            const auto is_later = [&](const Entry& other) { return other.listed && precedes(entry, other); };
            if (answer.buffer_too_small && std::ranges::none_of(entries_, is_later)) return true;
            if (!entry.required) continue;
            note(count, name(entry) + " is missing", length(node_, entry));
            return false;
        }
        if (answer.buffer_too_small) note(count, "buffer_too_small is set, though nothing could follow", 0);
        return !answer.buffer_too_small;
    }

    static std::string name(const Entry& entry) {
        return fmt::format("the {} from {:.6g} to {:.6g} of edge {}", entry.beyond == 0 ? "wall" : "opening",
                           entry.from, entry.to, entry.edge);
    }

    /// The attempt that got farthest says best what is wrong.
    void note(std::size_t index, std::string complaint, double error) {
        if (fault_ && index <= farthest_) return;
        farthest_ = index;
        fault_ = {Rule::place, std::move(complaint), error};
    }

    const model::Node& node_;

    double slack_;
    std::vector<Entry> entries_;
    Broken fault_;
    std::size_t farthest_ = 0;
    int tries_ = 0;
};

}  // namespace

Ruling rule_on_walls(const Inquiry& asked) {
    if (asked.must_be_refused()) return asked.rule_on_refusal();
    WallsOracle oracle(asked);
    const Broken fault = oracle.fault();
    return {fault, !fault && oracle.gave_up(), oracle.expected(), with_neighbours({&asked.start, 1})};
}

}  // namespace vicinity::oracle

#include "vicinity/queries/ray/oracle_ways.hpp"

#include <algorithm>
#include <cmath>

#include "vicinity/oracle/link_constants.hpp"

namespace vicinity::oracle {
namespace {

double part_of(const Passage& passage, double share) {
    return passage.to > passage.from ? (share - passage.from) / (passage.to - passage.from) : 0;
}

double rise_at(const Passage& passage, double share) {
    return std::lerp(passage.rise[0], passage.rise[1], part_of(passage, share));
}

Way cut(const Passage& passage, double from, double to) {
    Way way{passage, true};
    way.from = from;
    way.to = to;
    for (const auto ends : {&Passage::own, &Passage::facing}) {
        const auto& whole = passage.*ends;
        const auto at = [&](double share) {
            return Spot{std::lerp(whole[0].x, whole[1].x, part_of(passage, share)),
                        std::lerp(whole[0].z, whole[1].z, part_of(passage, share))};
        };
        way.*ends = {at(from), at(to)};
    }
    return way;
}

}  // namespace

// The edge is cut wherever anything changes, and each piece is judged at its middle.
std::vector<Way> ways_from(Ground& ground, const model::Node& node, const model::Question& question,
                           const Strictness& strictness) {
    const std::vector<Passage> open = ground.open_passages(node, question);
    const auto climb_into = [&](const Passage& passage) { return ground.climb_of(passage.target) + slack; };
    const auto is_level = [&](const Passage& passage, double share) {
        return std::abs(rise_at(passage, share)) <= climb_into(passage);
    };

    std::vector<Way> ways;
    for (const Passage& passage : open) {
        if (!strictness.level_first || (is_level(passage, passage.from) && is_level(passage, passage.to))) {
            ways.push_back({passage});
            continue;
        }
        std::vector<Stretch> levels;
        std::vector<double> cuts{passage.from, passage.to};
        for (const Passage& other : open) {
            if (other.edge != passage.edge) continue;
            std::vector<double> ends{other.from, other.to};
            for (const double limit : {-climb_into(other), climb_into(other)}) {
                if ((other.rise[0] < limit) != (other.rise[1] < limit))
                    ends.push_back(std::lerp(other.from, other.to,
                                             (limit - other.rise[0]) / (other.rise[1] - other.rise[0])));
            }
            std::ranges::sort(ends);
            for (std::size_t i = 1; i < ends.size(); ++i) {
                if (!is_level(other, (ends[i - 1] + ends[i]) / 2)) continue;
                for (const double end : {ends[i - 1], ends[i]})
                    cuts.push_back(std::clamp(end, passage.from, passage.to));
                if (&other != &passage) levels.push_back({other.edge, ends[i - 1], ends[i]});
            }
        }
        if (levels.empty()) {
            ways.push_back({passage});
            continue;
        }
        std::ranges::sort(cuts);
        for (std::size_t i = 1; i < cuts.size(); ++i) {
            const double middle = (cuts[i - 1] + cuts[i]) / 2;
            const auto covers_middle = [middle](const Stretch& level) {
                return level.from <= middle && middle <= level.to;
            };
            if (cuts[i - 1] < cuts[i] &&
                (is_level(passage, middle) || std::ranges::none_of(levels, covers_middle)))
                ways.push_back(cut(passage, cuts[i - 1], cuts[i]));
        }
    }
    return ways;
}

}  // namespace vicinity::oracle

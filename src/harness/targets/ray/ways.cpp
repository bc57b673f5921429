#include "harness/oracle/linker.hpp"
#include "harness/targets/ray/region.hpp"

namespace vicinity::oracle {
namespace {

double part_of(const Opening& opening, double share) {
    return opening.to > opening.from ? (share - opening.from) / (opening.to - opening.from) : 0;
}

double rise_at(const Opening& opening, double share) {
    return std::lerp(opening.rise[0], opening.rise[1], part_of(opening, share));
}

Way cut(const Opening& opening, double from, double to) {
    Way way{opening, true};
    way.from = from;
    way.to = to;
    for (const auto ends : {&Opening::own, &Opening::facing}) {
        const auto& whole = opening.*ends;
        const auto at = [&](double share) {
            return Spot{std::lerp(whole[0].x, whole[1].x, part_of(opening, share)),
                        std::lerp(whole[0].z, whole[1].z, part_of(opening, share))};
        };
        way.*ends = {at(from), at(to)};
    }
    return way;
}

}  // namespace

// The edge is cut wherever anything changes, and each piece is judged at its middle.
std::vector<Way> ways_from(Ground& ground, const model::Node& node, const model::Question& question,
                           const Strictness& strictness) {
    const std::vector<Opening> open = ground.open_ones(node, question);
    const auto climb_into = [&](const Opening& opening) { return ground.climb_of(opening.target) + slack; };
    const auto is_level = [&](const Opening& opening, double share) {
        return std::abs(rise_at(opening, share)) <= climb_into(opening);
    };

    std::vector<Way> ways;
    for (const Opening& opening : open) {
        if (!strictness.keeps(Rule::level_first) ||
            (is_level(opening, opening.from) && is_level(opening, opening.to))) {
            ways.push_back({opening});
            continue;
        }
        std::vector<Stretch> levels;
        std::vector<double> cuts{opening.from, opening.to};
        for (const Opening& other : open) {
            if (other.edge != opening.edge) continue;
            std::vector<double> ends{other.from, other.to};
            for (const double limit : {-climb_into(other), climb_into(other)})
                if ((other.rise[0] < limit) != (other.rise[1] < limit))
                    ends.push_back(std::lerp(other.from, other.to,
                                             (limit - other.rise[0]) / (other.rise[1] - other.rise[0])));
            std::ranges::sort(ends);
            for (std::size_t i = 1; i < ends.size(); ++i) {
                if (!is_level(other, (ends[i - 1] + ends[i]) / 2)) continue;
                for (const double end : {ends[i - 1], ends[i]})
                    cuts.push_back(std::clamp(end, opening.from, opening.to));
                if (&other != &opening) levels.push_back({other.edge, ends[i - 1], ends[i]});
            }
        }
        if (levels.empty()) {
            ways.push_back({opening});
            continue;
        }
        std::ranges::sort(cuts);
        for (std::size_t i = 1; i < cuts.size(); ++i) {
            const double middle = (cuts[i - 1] + cuts[i]) / 2;
            const auto covers_middle = [middle](const Stretch& level) {
                return level.from <= middle && middle <= level.to;
            };
            if (cuts[i - 1] < cuts[i] &&
                (is_level(opening, middle) || std::ranges::none_of(levels, covers_middle)))
                ways.push_back(cut(opening, cuts[i - 1], cuts[i]));
        }
    }
    return ways;
}

}  // namespace vicinity::oracle

#include <fmt/core.h>

#include "harness/oracle/linker.hpp"
#include "harness/targets/around/around.hpp"
#include "harness/targets/random/random.hpp"

namespace vicinity::oracle {
namespace {

using namespace model;

/// Whether so many hits, or any count farther off, come less than once in 10^11 tries. By Chernoff's bound.
bool is_unlikely(double hits, double draws, double chance) {
    const auto term = [draws](double count, double share) {
        return count > 0 ? count * std::log(count / (draws * share)) : 0;
    };
    // A subject's areas are in floats.
    const double nearest = std::clamp(hits / draws, chance * 0.98, std::min(1.0, chance * 1.02 + 1e-4));
    return term(hits, nearest) + term(draws - hits, 1 - nearest) > 27;
}

/// A polygon or a tile.
struct Share {
    Ref ref = 0;
    double area = 0;
    double hits = 0;
};

/// Each is tried, and so are the first half and the larger ones, which tell more where there are many.
Broken unfair(std::span<const Share> shares, Rule rule, std::string_view kind) {
    const auto sum_of = [shares](auto counts) {
        Share sum;
        for (const Share& share : shares)
            sum = counts(share) ? Share{0, sum.area + share.area, sum.hits + share.hits} : sum;
        return sum;
    };
    const Share all = sum_of([](const Share&) { return true; });
    const auto judge = [&](const Share& part, auto name) -> Broken {
        if (all.hits == 0 || all.area == 0 || !is_unlikely(part.hits, all.hits, part.area / all.area))
            return {};
        return Violation{rule, fmt::format("{} of {} points lie in {}, with {:.3g}% of their ground",
                                           part.hits, all.hits, name(), 100 * part.area / all.area)};
    };
    for (const Share& share : shares)
        if (Broken broken = judge(share, [&] { return fmt::format("{} {}", kind, share.ref); }))
            return broken;
    const Share larger = sum_of(
        [&](const Share& share) { return share.area * static_cast<double>(shares.size()) > all.area; });
    if (Broken broken = judge(larger, [&] { return fmt::format("the larger {}s", kind); })) return broken;
    return judge(sum_of([&](const Share& share) { return share.ref < shares[shares.size() / 2].ref; }),
                 [&] { return fmt::format("the first half of the {}s", kind); });
}

class RandomJudge {
public:
    RandomJudge(const Inquiry& inquiry, const std::function<bool(const Waypoint&)>& is_excused)
        : inquiry_(inquiry) {
        std::ranges::copy_if(inquiry.answer.points, std::back_inserter(draws_),
                             [&](const Waypoint& draw) { return !is_excused || !is_excused(draw); });
    }

    Ruling run() && {
        if (!is_anywhere_ && inquiry_.must_be_refused()) return inquiry_.rule_on_refusal();
        // Detour's own refuses a start that fails the filter, and a fork need not.
        if (!is_anywhere_ && !question_.passes(inquiry_.start->flags) && inquiry_.answer.invalid_param)
            return inquiry_.rule_on_refusal();
        Ruling ruling;
        const std::vector<const Node*> allowed = ground_in(Reach::perhaps, ruling.involved);
        const std::vector<const Node*> required =
            is_anywhere_ ? allowed : ground_in(Reach::surely, ruling.involved);
        if (!required.empty())
            ruling.expected.points = {{required[0]->middle(), Waypoint::drawn, required[0]->ref}};
        ruling.violation = inquiry_.malformed();
        for (std::size_t i = 0; i < draws_.size() && !ruling.violation; ++i)
            ruling.violation = broken_draw(draws_[i], allowed, required);
        if (!ruling.violation && draws_.size() >= 100 && !question_.options[extremes] && required == allowed)
            ruling.violation = uneven(allowed);
        return ruling;
    }

private:
    /// By rising ref.
    std::vector<const Node*> ground_in(Reach reach, std::vector<Ref>& involved) const {
        std::vector<const Node*> nodes;
        if (is_anywhere_) {
            for (const Node& node : graph_.nodes) nodes.push_back(&node);
        } else {
            for (const Found& found : flood_of(inquiry_, reach)) nodes.push_back(graph_.find(found.ref));
        }
        if (involved.empty() && (!is_anywhere_ || nodes.size() <= 64)) involved = with_neighbours(nodes);
        std::erase_if(nodes,
                      [this](const Node* node) { return node->off_mesh || !question_.passes(node->flags); });
        std::ranges::sort(nodes);
        return nodes;
    }

    Broken broken_draw(const Waypoint& draw, Nodes allowed, Nodes required) const {
        if (draw.flags == Waypoint::not_found && required.empty()) return {};
        if (draw.flags != Waypoint::drawn)
            return Violation{Rule::status, "a draw fails, though there is ground to draw from"};
        const Node* const node = graph_.find(draw.polygon);
        if (!std::ranges::binary_search(allowed, node))
            return Violation{
                Rule::polygons,
                fmt::format("{} is not ground that passes the filter, or is out of reach", draw.polygon)};
        const double leeway = slack_on(inquiry_.ground, {&node, 1}, inquiry_.strictness);
        if (distance(spot_of(draw.position), *node) > leeway)
            return Violation{Rule::place,
                             fmt::format("{} is not in {}", describe(draw.position), draw.polygon)};
        return off_surface(triangles_of(inquiry_.ground.source(node->ref)), draw.position, leeway);
    }

    Broken uneven(Nodes nodes) const {
        std::vector<Share> polygons;
        for (const Node* node : nodes) polygons.push_back({node->ref, std::abs(signed_area(*node))});
        std::array<double, 4> inner{};
        double tried = 0;
        for (const Waypoint& draw : draws_) {
            if (draw.flags != Waypoint::drawn) continue;
            const Node& node = *graph_.find(draw.polygon);
            ++std::ranges::lower_bound(polygons, node.ref, {}, &Share::ref)->hits;
            const Box box(node.corners);
            if (std::abs(signed_area(node)) <
                std::max(0.25,
                         1000 * float_step_at(node) * (box.high.x - box.low.x + box.high.z - box.low.z)))
                continue;
            // A convex polygon that is shrunk to half its area, about any point of it, holds half of the
            // points.
            ++tried;
            for (std::size_t i = 0; i < inner.size(); ++i) {
                const Spot about = spot_of(i < 3 ? node.corners[i] : node.middle());
                inner[i] +=
                    covers(ring_of(node), about + (spot_of(draw.position) - about) * std::numbers::sqrt2) ? 1
                                                                                                          : 0;
            }
        }
        if (tried > 0 &&
            std::ranges::any_of(inner, [&](double hits) { return is_unlikely(hits, tried, 0.5); }))
            return Violation{Rule::even_spread, "the points crowd into one part of their polygons"};
        if (!is_anywhere_) return unfair(polygons, Rule::even_spread, "polygon");

        std::vector<Share> tiles;
        for (auto first = polygons.begin(), last = first; first != polygons.end(); first = last) {
            Share& tile = tiles.emplace_back(Share{inquiry_.context.linker->placed(first->ref).ref});
            for (; last != polygons.end() && inquiry_.context.linker->placed(last->ref).ref == tile.ref;
                 ++last)
                tile = {tile.ref, tile.area + last->area, tile.hits + last->hits};
            if (Broken broken = unfair({first, last}, Rule::even_spread, "polygon")) return broken;
        }
        for (Share& tile : tiles) tile.area = inquiry_.keeps(Rule::tiles_by_area) ? tile.area : 1;
        return unfair(tiles, Rule::tiles_by_area, "tile");
    }

    const Inquiry& inquiry_;
    const Question& question_ = inquiry_.question;
    const Graph& graph_ = inquiry_.ground.graph();
    const bool is_anywhere_ = question_.options[anywhere].has_value();
    std::vector<Waypoint> draws_;
};

}  // namespace

Ruling rule_on_random(const Inquiry& inquiry, const std::function<bool(const Waypoint&)>& is_excused) {
    return RandomJudge(inquiry, is_excused).run();
}

}  // namespace vicinity::oracle

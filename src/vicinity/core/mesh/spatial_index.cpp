#include "vicinity/core/mesh/spatial_index.hpp"

namespace vicinity::detail {
namespace {

constexpr std::array axes{&Space::x, &Space::y, &Space::z};

float middle_of(const Range& range) noexcept {
    return range.low / 2 + range.high / 2;
}

}  // namespace

// NOLINTBEGIN(misc-no-recursion): no deeper than a count has bits
void SpatialIndex::partition(std::span<Placed> placed, std::size_t run) {
    if (placed.size() <= run) return;
    Space middles;
    for (const Placed& each : placed)
        middles.include({middle_of(each.space.x), middle_of(each.space.y), middle_of(each.space.z)});
    const auto axis = *std::max_element(axes.begin(), axes.end(), [&middles](auto a, auto b) {
        return (middles.*a).high - (middles.*a).low < (middles.*b).high - (middles.*b).low;
    });
    const std::size_t half = (placed.size() + run - 1) / run / 2 * run;
    std::nth_element(placed.data(), placed.data() + half, placed.data() + placed.size(),
                     [axis](const Placed& a, const Placed& b) {
                         return std::pair(middle_of(a.space.*axis), a.index) <
                                std::pair(middle_of(b.space.*axis), b.index);
                     });
    partition(placed.first(half), run);
    partition(placed.subspan(half), run);
}

Space SpatialIndex::build(std::span<Placed> placed) {
    std::size_t run = 1;
    while (run * lanes < placed.size()) run *= lanes;
    if (run > 1) {
        partition(placed, run);
    } else {
        std::sort(placed.begin(), placed.end(),
                  [](const Placed& a, const Placed& b) { return a.index < b.index; });
    }
    const std::size_t here = nodes_.size();
    nodes_.emplace_back();
    Space all;
    for (std::size_t lane = 0; lane * run < placed.size(); ++lane) {
        const std::span<Placed> part = placed.subspan(lane * run, std::min(run, placed.size() - lane * run));
        nodes_[here].below[lane] =
            part.size() == 1 ? part[0].index : first_node + static_cast<std::uint32_t>(nodes_.size());
        const Space space = part.size() == 1 ? part[0].space : build(part);
        nodes_[here].used |= 1U << lane;
        for (std::size_t axis = 0; axis < axes.size(); ++axis) {
            (all.*axes[axis]).include(nodes_[here].low[axis][lane] = (space.*axes[axis]).low);
            (all.*axes[axis]).include(nodes_[here].high[axis][lane] = (space.*axes[axis]).high);
        }
    }
    return all;
}
// NOLINTEND(misc-no-recursion)

}  // namespace vicinity::detail

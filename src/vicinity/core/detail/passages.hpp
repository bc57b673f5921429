#pragma once

#include <array>

#include "vicinity/core/detail/mesh_view.hpp"

namespace vicinity::detail {

/// An opening that the filter lets through.
template <class Polygon>
struct Passage : Stretch {
    Polygon target;
};

/// Calls `visit(passage)` for each of an edge, in link order. No link of the edge comes before `links`.
template <MeshView View, class Visit>
void for_each_passage_of(const View& view, typename View::Polygon polygon, std::size_t edge,
                         LinkChain<typename View::Link> links, Visit visit) {
    using Passage = Passage<typename View::Polygon>;
    for (const auto& link : links) {
        if (link.edge != edge || !view.has_target(link)) continue;
        const auto target = view.beyond(link);
        if (!view.is_open(target)) continue;
        if (link.side == Tile::no_side) return visit(Passage{whole_edge, target});
        view.for_each_stretch(polygon, link, target,
                              [&](const Stretch& stretch) { visit(Passage{stretch, target}); });
    }
}

/// An edge's passages by their starts. It may have any number, so they are sorted a batch at a time.
template <MeshView View>
class OrderedPassages {
public:
    struct Span {
        double from;
        double to;
        std::size_t number;  ///< in link order
        typename View::Polygon target;

        bool operator<(const Span& other) const noexcept {
            return from < other.from || (from == other.from && number < other.number);
        }
    };

    /// It leaves out those that start before `least`.
    OrderedPassages(const View& view, typename View::Polygon polygon, std::size_t edge, double least) noexcept
        : view_(view), polygon_(polygon), edge_(edge), least_(least) {}

    /// Null after the last.
    const Span* next() {
        if (given_ == size_ && has_more_) sort_batch();
        return given_ < size_ ? &batch_[given_++] : nullptr;
    }

    /// The farthest end of those that were left out, or -1. Known after the first `next`.
    double covered_before() const noexcept { return covered_before_; }

private:
    VICINITY_APART VICINITY_FLATTEN void sort_batch() {
        const double last_from = size_ == 0 ? -1 : batch_.back().from;
        const std::size_t last_number = size_ == 0 ? 0 : batch_.back().number;
        std::size_t size = 0;
        std::size_t all = 0;
        has_more_ = false;
        for_each_passage_of(view_, polygon_, edge_, view_.links(polygon_), [&](const auto& passage) {
            const Span next{passage.from, passage.to, all++, passage.target};
            if (next.from < least_) {
                covered_before_ = std::max(covered_before_, next.to);
                return;
            }
            if (!(Span{last_from, 0, last_number} < next)) return;
            has_more_ |= size == batch_.size();
            if (size == batch_.size() && !(next < batch_.back())) return;
            std::size_t place = size < batch_.size() ? size++ : size - 1;
            for (; place > 0 && next < batch_[place - 1]; --place) batch_[place] = batch_[place - 1];
            batch_[place] = next;
        });
        size_ = size;
        given_ = 0;
    }

    const View& view_;
    typename View::Polygon polygon_;
    std::size_t edge_;
    double least_;
    double covered_before_ = -1;
    std::size_t size_ = 0;
    std::size_t given_ = 0;
    bool has_more_ = true;
    std::array<Span, 8> batch_;
};

}  // namespace vicinity::detail

#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>

#include "vicinity/core/detail/border.hpp"

// What an algorithm sees of a mesh. `OwnMeshView` gives it for a `Mesh`, and `DetourMeshView` for a
// dtNavMesh, so that each algorithm is written once.
namespace vicinity::detail {

/// A polygon's links in link order: a list threaded through its tile's array.
template <class Link>
class LinkChain {
public:
    static constexpr std::uint32_t no_link = 0xffffffff;

    LinkChain(const Link* links, std::uint32_t first) noexcept : links_(links), index_(first) {}

    /// The rest of the chain, from one of its links on.
    LinkChain from(const Link& link) const noexcept {
        return {links_, static_cast<std::uint32_t>(&link - links_)};
    }

    // It is its own iterator.
    LinkChain begin() const noexcept { return *this; }
    static std::uint32_t end() noexcept { return no_link; }
    const Link& operator*() const noexcept { return links_[index_]; }
    void operator++() noexcept { index_ = links_[index_].next; }
    bool operator==(std::uint32_t index) const noexcept { return index_ == index; }

private:
    const Link* links_;
    std::uint32_t index_;
};

/// What is known beforehand of an edge, to spare a look at the links. All from `inner` on have one link,
/// which opens the whole edge; across a tile's border, the two edges may lie apart, with a seam.
enum class EdgeKind : std::uint8_t { unknown, wall, inner, border, seam };

/// A bit for each edge that the filter lets through from end to end, and for each other that is not all wall.
struct OpenEdges {
    unsigned wholly;
    unsigned perhaps;
};

/// A mesh and a filter. A `Ref` is an integer, a `Polygon` is a handle that is cheap to copy, and a `Link`
/// has the `edge` and `side` of a `vicinity::Link`.
template <class View>
concept MeshView = requires(const View& view, typename View::Ref ref, typename View::Polygon polygon,
                            const typename View::Link& link, std::span<Vec3> room) {
    { view.contains(ref) } -> std::same_as<bool>;
    // Of a ref that it contains.
    { view.polygon(ref) } -> std::same_as<typename View::Polygon>;
    { view.find(ref) } -> std::same_as<std::optional<typename View::Polygon>>;
    // They may be copied to `room`, which holds `max_corners`.
    { view.corners(polygon, room) } -> std::same_as<std::span<const Vec3>>;
    // Whether it is ground that the filter lets through.
    { view.is_open(polygon) } -> std::same_as<bool>;
    // The same, of a connection too.
    { view.passes(polygon) } -> std::same_as<bool>;
    { view.links(polygon) } -> std::same_as<LinkChain<typename View::Link>>;
    // Null if the two are not linked.
    { view.first_link_to(polygon, polygon) } -> std::same_as<const typename View::Link*>;
    { view.target(link) } -> std::same_as<typename View::Ref>;
    { view.portal(polygon, link) } -> std::same_as<ExactPortal>;

    { view.tolerance() } -> std::same_as<float>;
    { view.ref(polygon) } -> std::same_as<typename View::Ref>;
    // What a node pool knows it by.
    { view.key(polygon) } -> std::same_as<typename View::Key>;
    { view.key(link) } -> std::same_as<typename View::Key>;
    { view.is_off_mesh(polygon) } -> std::same_as<bool>;
    { view.area(polygon) } -> std::same_as<std::uint8_t>;
    // Of its tile.
    { view.climb(polygon) } -> std::same_as<float>;
    // The corners; but of a connection, its ends as they have landed.
    { View::outline(polygon) } -> std::same_as<typename View::Ring>;
    { view.is_plainly_wound(polygon) } -> std::same_as<bool>;
    // Whether that is Detour's. It is quick, and may err on a sliver.
    { view.has_usual_winding(polygon) } -> std::same_as<bool>;
    // A bit for each edge that has a link, with `first_link(edge)` and `has_one_link(edge)`, which may err
    // towards false. A connection has none.
    { view.linked_edges(polygon).bits } -> std::convertible_to<unsigned>;
    // If not, every edge is of the kind `unknown`.
    { View::prepares_edges } -> std::convertible_to<bool>;
    { view.edge_kind(polygon, 0) } -> std::same_as<EdgeKind>;
    // Of an edge that is known to have one link.
    { view.beyond(polygon, 0) } -> std::same_as<typename View::Polygon>;
    { view.has_target(link) } -> std::same_as<bool>;
    { view.beyond(link) } -> std::same_as<typename View::Polygon>;
    // None if the link has outlived its target.
    { view.find_beyond(link) } -> std::same_as<std::optional<typename View::Polygon>>;
    // From and to which step of its edge a link across a border opens.
    { view.limits(link) } -> std::same_as<std::array<std::uint8_t, 2>>;
    // Whether a link across a border opens no more than its limits say, to within their rounding.
    { view.opens_only_its_limits(link) } -> std::same_as<bool>;
    // Of the ground.
    { view.open_edges(polygon) } -> std::same_as<OpenEdges>;
    // If a link across a border surely opens the whole edge: how far apart the two edges lie.
    { view.seam_of_whole_edge(polygon, link, polygon) } -> std::same_as<std::optional<double>>;
    // What a link across a border really opens, to the polygon beyond it.
    view.for_each_stretch(polygon, link, polygon, [](const Stretch&) {});
    // Until the visit gives true. A polygon may have none.
    View::for_each_detail_triangle(polygon, [](const Vec3&, const Vec3&, const Vec3&) { return true; });
};

/// Null if the two are not linked.
template <MeshView View>
const typename View::Link* first_link(const View& view, typename View::Polygon from,
                                      typename View::Ref to) noexcept {
    for (const auto& link : view.links(from)) {
        if (view.target(link) == to) return &link;
    }
    return nullptr;
}

/// The portal of the first link between two polygons; none if there is no such link.
template <MeshView View>
std::optional<ExactPortal> portal_between(const View& view, typename View::Ref from,
                                          typename View::Ref to) noexcept {
    if (!view.contains(from)) return std::nullopt;
    const auto polygon = view.polygon(from);
    const auto* const link = first_link(view, polygon, to);
    if (link == nullptr) return std::nullopt;
    return view.portal(polygon, *link);
}

}  // namespace vicinity::detail

#include "harness/subjects/adapted_mesh.hpp"

#include "harness/model/tile.hpp"
#include "harness/subjects/subject.hpp"
#include "vicinity/io/tile_data.hpp"

namespace vicinity::subjects {
namespace {

using model::Ref;

constexpr std::uint32_t no_link = 0xffffffff;

/// One for each edge, two more for each border edge, and two for each end of a connection in the tile's cell.
std::int32_t builders_link_count(const Tile& tile) {
    std::int32_t count = 0;
    for (const Tile::Polygon& polygon : std::span(tile.polygons).first(tile.ground_count()))
        for (const std::uint16_t neighbour : std::span(polygon.neighbours).first(polygon.corner_count))
            count += neighbour >= Tile::border ? 3 : 1;
    for (const Tile::Connection& connection : tile.connections)
        count += connection.side == Tile::no_side ? 4 : 2;
    return std::max(count, 1);
}

/// The flags that `write_tile` has given to triangles that had none.
std::vector<std::byte*> added_rim_flags(const Tile& given, std::span<std::byte> written) {
    const auto is_unflagged = [&](const Tile::DetailMesh& mesh) {
        return mesh.triangle_count > 0 &&
               std::ranges::all_of(
                   std::span(given.detail_triangles).subspan(mesh.first_triangle, mesh.triangle_count),
                   [](const Tile::DetailTriangle& triangle) {
                       return (triangle.edge_flags & model::whole_rim) == 0;
                   });
    };
    if (std::ranges::none_of(given.detail_meshes, is_unflagged)) return {};
    const Tile whole = io::parse_tile(written)->tile;
    // The last three arrays of a tile.
    const std::span triangles = written.last(4 * whole.detail_triangles.size() + 16 * whole.bv_nodes.size() +
                                             36 * whole.connections.size());
    std::vector<std::byte*> flags;
    for (const Tile::DetailMesh& mesh : given.detail_meshes)
        for (std::size_t i = is_unflagged(mesh) ? mesh.triangle_count : 0; i-- > 0;)
            flags.push_back(&triangles[4 * (mesh.first_triangle + i) + 3]);
    return flags;
}

}  // namespace

MeshOptions AdaptedMesh::fit(const VicinityAdapter& detour, MeshOptions options) {
    const bool is_narrow = options.refs.width() == 32;
    options.refs = detour.ref_bits == 64
                       ? RefLayout{detour.salt_bits, detour.tile_bits, detour.polygon_bits}
                       : RefLayout::narrow(is_narrow ? 1U << options.refs.tile_bits : 64,
                                           is_narrow ? 1U << options.refs.polygon_bits : 65536);
    options.max_tiles = std::min({options.max_tiles, 1U << options.refs.tile_bits, max_tile_slots});
    return options;
}

AdaptedMesh::AdaptedMesh(const VicinityAdapter& detour, const MeshOptions& fitted)
    : adapter(detour), mesh_(detour.new_mesh(), detour.free_mesh), polygon_bits_(fitted.refs.polygon_bits) {
    // A 32-bit Detour works its tile bits out from the slot count, so that must not fall to the power below.
    const std::uint32_t least_slots = adapter.ref_bits == 32 ? (1U << fitted.refs.tile_bits) / 2 + 1 : 1;
    const std::array origin{fitted.origin.x, fitted.origin.y, fitted.origin.z};
    const std::uint32_t status = result_of("dtNavMesh::init", [&] {
        return adapter.init_mesh(handle(), origin.data(), fitted.tile_width, fitted.tile_depth,
                                 static_cast<int>(std::max(fitted.max_tiles, least_slots)),
                                 1 << std::min(polygon_bits_, 30U));
    });
    if ((status & dt_failure) != 0) throw Unsupported("Detour refuses the mesh's options");
}

void AdaptedMesh::flag_rims(bool flagged) {
    for (std::byte* flags : unflagged_) *flags = std::byte{flagged ? model::whole_rim : std::uint8_t{0}};
}

std::optional<Ref> AdaptedMesh::add(Tile tile, Ref restore) {
    if (tile.polygons.size() > std::uint64_t{1} << polygon_bits_)
        return std::nullopt;  // Detour may not check
    if (tile.max_link_count <= 0) tile.max_link_count = builders_link_count(tile);
    Result<std::vector<std::byte>> written = io::write_tile(tile, adapter.ref_bits);
    if (!written) throw Unsupported("Detour cannot hold this tile: " + written.error().message);
    if (shows_unflagged_rims)
        std::ranges::copy(added_rim_flags(tile, *written), std::back_inserter(unflagged_));
    flag_rims(true);
    const std::optional<Ref> ref = add_data(std::move(*written), restore);
    flag_rims(false);
    return ref;
}

std::optional<Ref> AdaptedMesh::add_data(std::vector<std::byte> data, Ref restore) {
    std::vector<std::byte>& bytes = bytes_.emplace_back(std::move(data));
    Ref ref = 0;
    const std::uint32_t status = result_of("addTile", [&] {
        return adapter.add_tile(handle(), bytes.data(), static_cast<int>(bytes.size()), restore, &ref);
    });
    if ((status & dt_failure) != 0) return std::nullopt;
    polygons_ever_ += static_cast<std::size_t>(read_tile(ref).polygon_count);
    tiles_.insert(std::upper_bound(tiles_.begin(), tiles_.end(), ref), ref);
    bytes_by_tile_[ref] = bytes;
    return ref;
}

bool AdaptedMesh::remove(Ref tile) {
    std::uint8_t* data = nullptr;
    int size = 0;
    const std::uint32_t status =
        result_of("removeTile", [&] { return adapter.remove_tile(handle(), tile, &data, &size); });
    std::erase(tiles_, tile);
    if ((status & dt_success) == 0) return false;
    const auto given = bytes_by_tile_.extract(tile);
    if (given && (static_cast<void*>(data) != given.mapped().data() || size != std::ssize(given.mapped())))
        throw SubjectCrash("it does not hand back the data that it was lent", "removeTile");
    return true;
}

AdaptedMesh::ReadTile AdaptedMesh::read_tile(Ref tile) const {
    ReadTile read{};
    read.handle = adapter.read_tile(handle(), tile, &read);
    if (read.handle == nullptr)
        throw SubjectCrash("Detour cannot find its own tile " + std::to_string(tile), "getTileByRef");
    return read;
}

AdaptedMesh::LinkCount AdaptedMesh::count_links(Ref tile) const {
    const ReadTile read = read_tile(tile);
    std::vector<bool> seen(static_cast<std::size_t>(read.link_count));
    const auto length_from = [&](std::uint32_t first) {
        int length = 0;
        for (VicinityLink link{.next = first}; link.next != no_link; ++length) {
            if (link.next >= seen.size() || seen[link.next])
                throw SubjectCrash("Detour's chain of links is broken", linking_functions);
            seen[link.next] = true;
            adapter.read_link(read.handle, link.next, &link);
        }
        return length;
    };
    int used = 0;
    for (int i = 0; i < read.polygon_count; ++i) {
        VicinityPolygon polygon{};
        adapter.read_polygon(read.handle, i, &polygon);
        used += length_from(polygon.first_link);
    }
    return {used, length_from(read.first_free_link)};
}

model::Node AdaptedMesh::node_of(const ReadTile& tile, Ref polygon) const {
    VicinityPolygon read{};
    adapter.read_polygon(tile.handle, static_cast<int>(polygon - tile_of(polygon)), &read);
    model::Node node{polygon, model::Outline(read.corner_count), static_cast<std::uint16_t>(read.flags),
                     read.is_connection != 0};
    for (std::size_t i = 0; i < node.corners.size(); ++i)
        node.corners[i] = {read.corners[i][0], read.corners[i][1], read.corners[i][2]};
    for (VicinityLink link{.next = read.first_link}; link.next != no_link;) {
        adapter.read_link(tile.handle, link.next, &link);
        const bool is_part = !node.off_mesh && link.edge < read.corner_count && link.side != model::no_side;
        node.links.push_back(is_part ? model::Link{link.target, link.edge, link.side, link.from, link.to}
                                     : model::Link{link.target, link.edge, link.side});
    }
    return node;
}

Handle AdaptedMesh::make_asker(std::uint32_t nodes) const {
    Handle asker(adapter.new_asker(), adapter.free_asker);
    if ((result_of("init",
                   [&] { return adapter.init_asker(asker.get(), handle(), static_cast<int>(nodes)); }) &
         dt_failure) != 0)
        throw SubjectCrash("it refuses a query of " + std::to_string(nodes) + " nodes", "init");
    return asker;
}

}  // namespace vicinity::subjects

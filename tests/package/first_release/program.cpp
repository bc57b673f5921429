// Uses all that the first release, b3b9107, made public, and compiles against it too. Later releases must
// keep it working as it stands.

#include <array>
#include <cstdio>
#include <cstdlib>

#include "vicinity/core/classic.hpp"
#include "vicinity/core/hash.hpp"
#include "vicinity/core/node_pool.hpp"
#include "vicinity/core/overlap.hpp"
#include "vicinity/core/query.hpp"
#include "vicinity/io/build_mesh.hpp"
#include "vicinity/io/tile_data.hpp"
#ifdef GAME_HAS_DETOUR
#include "vicinity/detour/classic.hpp"
#include "vicinity/detour/drop_in.hpp"
#endif

namespace {

using namespace vicinity;

void expect(bool holds, int line) {
    if (holds) return;
    std::printf("line %d fails\n", line);
    std::exit(1);
}
#define EXPECT(...) expect(static_cast<bool>(__VA_ARGS__), __LINE__)

/// So far out that stock Detour takes the two squares to overlap.
constexpr float at = 4096;
constexpr Vec3 centre{at + 0.25F, 0, at + 0.5F};

Tile two_squares() {
    Tile tile;
    tile.walkable_climb = 0.9F;
    for (const float x : {at, at + 1, at + 2})
        tile.vertices.insert(tile.vertices.end(), {{x, 0, at}, {x, 0, at + 1}});
    tile.polygons = {{{0, 1, 3, 2}, {Tile::border | 4, 0, 2, 0}, 1, 4, 5, false},
                     {{2, 3, 5, 4}, {1, 0, 0, 0}, 2, 4}};
    return tile;
}

void use_the_hash() {
    EXPECT(mix32(1) == 0x62baf5a0 && unmix32(0x62baf5a0) == 1 && hash_ref(std::uint32_t{1}) == 0x62baf5a0);
    EXPECT(unmix64(mix64(1)) == 1 && hash_ref(std::uint64_t{1}) == 0x15515fbc);
}

void use_the_pool() {
    using Pool = NodePool<std::uint32_t, int>;
    EXPECT(!Pool::create(Pool::max_capacity + 1, Pool::max_buckets));
    std::optional<Pool> made = Pool::create(2, 1);
    if (!made) return EXPECT(false);
    Pool& pool = *made;
    Pool::Node* const node = pool.get(7, node_states - 1);
    EXPECT(node->ref == 7 && node->payload == 0 && node->state == 3 && pool.find(7) == nullptr);
    EXPECT(pool.get(7) == pool.at(2) && pool.get(8) == nullptr && pool.index_of(node) == 1);
    std::array<Pool::Node*, 4> found{};
    EXPECT(pool.find_all(7, found) == 2 && pool.first_in(0) == 2 && pool.next_after(2) == 1);
    EXPECT(pool.nodes().size() == 2 && pool.capacity() == 2 && pool.bucket_count() == 1);
    pool.clear();
    EXPECT(pool.size() == 0);
    EXPECT(NodePool<std::uint64_t, int, std::uint8_t, 4, 2>().capacity() == 4);
}

void use_the_queries(const Mesh& mesh, PolyRef first, PolyRef second) {
    Scratch scratch;
    Scratch tiny(1);
    std::array<PolyRef, 2> refs{};
    std::array<PolyRef, 2> parents{};
    const auto is = [](Neighbourhood found, std::size_t count, Status status) {
        return found.count == count && found.status == status;
    };
    EXPECT(is(find_local_neighbourhood(mesh, first, centre, 2, Filter{}, scratch, refs, parents), 2,
              Status::ok));
    EXPECT(refs == std::array{first, second} && parents == std::array{PolyRef::none, first});
    EXPECT(is(
        find_local_neighbourhood(mesh, first, centre, 2, Filter{.include = 3, .exclude = 2}, scratch, refs),
        1, Status::ok));
    const auto any = [](PolyRef, const Polygon& polygon) { return Filter{}.passes(polygon.flags); };
    EXPECT(is(find_local_neighbourhood(mesh, first, centre, 2, Predicate(any), tiny, refs), 1,
              Status::out_of_nodes));
    EXPECT(is(find_local_neighbourhood(mesh, first, centre, 2, any, scratch, std::span(refs).first(1)), 1,
              Status::buffer_too_small));
    EXPECT(
        is(find_local_neighbourhood(mesh, first, centre, -1, any, scratch, refs), 0, Status::invalid_param));
    EXPECT(is(classic::find_local_neighbourhood(mesh, first, centre, 2, {}, refs, parents), 1, Status::ok));
}

void use_the_mesh() {
    const MeshOptions options{{at, 0, at}, 2, 1, max_tile_slots, RefLayout::narrow(4, 4), default_tolerance};
    EXPECT(!validate(options) && !validate(two_squares()) && options.refs == RefLayout{28, 2, 2} &&
           options.refs.width() == 32);
    Result<Mesh> mesh = Mesh::create(options);
    const Result<TileRef> tile = mesh->add_tile(two_squares());
    EXPECT(tile && !mesh->add_tile(two_squares()).error().message.empty() && mesh->options().tile_width == 2);
    EXPECT(mesh->tiles() == std::vector{*tile} && mesh->tile_at(0, 0, 0) == *tile &&
           mesh->polygon_count(*tile) == 2);
    const PolyRef first = mesh->nearest_polygon(centre);
    const PolyRef second = mesh->polygon_ref(*tile, 1);
    EXPECT(first == PolyRef{16} && second == PolyRef{17});

    const auto [target, edge, side, from, to, portal] = mesh->links(first).at(0);
    EXPECT(target == second && edge == 2 && side == Tile::no_side && from == 0 && to == 255);
    EXPECT(portal.left == Vec3{at + 1, 0, at + 1} &&
           mesh->portal_points(first, second).value_or(Portal{}).right == portal.right);
    const auto [corners, flags, area, off_mesh] = mesh->polygon(first).value_or(Polygon{});
    EXPECT(corners.size() == 4 && flags == 1 && area == 5 && !off_mesh && max_corners == 12);
    const std::span<const Vec3> beside = mesh->polygon(second).value_or(Polygon{}).corners;
    EXPECT(!polygons_overlap(corners, beside, 0) && classic::polygons_overlap(corners, beside));

    use_the_queries(*mesh, first, second);
    EXPECT(mesh->set_flags(first, 4) && mesh->remove_tile(*tile) && !mesh->polygon(first));
    EXPECT(mesh->add_tile(two_squares(), *tile) && mesh->polygon(first));
}

void use_the_files(const char* sample) {
    const Result<std::vector<std::byte>> data = io::write_tile(two_squares(), 64);
    EXPECT(data && !io::check_tile_data(*data, 64) && io::check_tile_data(*data, 32));
    const Result<io::ParsedTile> parsed = io::parse_tile(*data);
    EXPECT(parsed->tile.polygons == two_squares().polygons && parsed->tile.ground_count() == 2);
    EXPECT(parsed->format.ref_bits == 64 && parsed->format.byte_order == std::endian::native);

    const Result<io::Level> level = io::read_level(io::list_levels(sample)->at(0));
    EXPECT(level && level->name == sample && level->format == "mset" && level->skipped.empty());
    const io::StoredTile stored = io::parse_level(*io::write_level(*level))->tiles.at(0);
    EXPECT(stored.ref == level->tiles[0].ref &&
           io::build_mesh(*level)->tiles().size() == level->tiles.size());
}

#ifdef GAME_HAS_DETOUR
void use_detour() {
    std::vector<std::byte> data = *io::write_tile(two_squares(), 8 * sizeof(dtPolyRef));
    dtNavMesh mesh;
    mesh.init(reinterpret_cast<unsigned char*>(data.data()), static_cast<int>(data.size()), 0);
    const dtPolyRef start = mesh.getTileRefAt(0, 0, 0);
    const dtQueryFilter filter;
    const std::array point{centre.x, centre.y, centre.z};
    std::array<dtPolyRef, 4> refs{};
    const auto count_by = [&](auto find) {
        int count = 0;
        return find(mesh, start, point.data(), 2.0F, &filter, refs.data(), nullptr, &count, 4) == DT_SUCCESS
                   ? count
                   : -1;
    };
    EXPECT(count_by([](auto&&... all) { return classic::find_local_neighbourhood(all...); }) == 1);
    EXPECT(count_by([](auto&&... all) { return detour::find_local_neighbourhood(all...); }) == 2);
    EXPECT(count_by([](auto&&... all) { return detour::find_local_neighbourhood<8>(all..., 0.1F); }) == 2);
    EXPECT(count_by([](auto&&... all) { return detour::Scratch<>(8).find_local_neighbourhood(all...); }) ==
           2);
    EXPECT(count_by([](auto&&... all) { return detour::Scratch<8>().find_local_neighbourhood(all...); }) ==
           2);
}
#endif

}  // namespace

int main(int count, char** words) {
    EXPECT(count == 2);
    use_the_hash();
    use_the_pool();
    use_the_mesh();
    use_the_files(words[1]);
#ifdef GAME_HAS_DETOUR
    use_detour();
#endif
    std::puts("all is kept");
}

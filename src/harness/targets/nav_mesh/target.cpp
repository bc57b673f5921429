// dtNavMesh's small methods, and the builder of tiles.

#include "harness/check/world_run.hpp"
#include "harness/model/shapes.hpp"
#include "harness/subjects/adapted_mesh.hpp"
#include "harness/targets/nav_mesh/nav_mesh.hpp"

namespace vicinity::nav_mesh {
namespace {

using namespace check;
using model::Ref;
using subjects::result_of;

bool succeeds(std::string_view function, auto call) {
    return (result_of(function, call) & subjects::dt_success) != 0;
}

struct MeshCheck {
    const subjects::World& world;
    const JudgedLinks& links;
    const subjects::AdaptedMesh& mesh = *world.adapted_mesh();
    const VicinityAdapter& detour = mesh.adapter;
    void* const handle = mesh.handle();

    /// None for a refusal.
    std::optional<std::pair<int, int>> flags_and_area(Ref ref) const {
        std::uint16_t flags = 0;
        std::uint8_t area = 0;
        const bool has_flags =
            succeeds("getPolyFlags", [&] { return detour.get_flags(handle, ref, &flags); });
        expect(has_flags == succeeds("getPolyArea", [&] { return detour.get_area(handle, ref, &area); }),
               "getPolyFlags or getPolyArea", "both to refuse the same refs");
        return has_flags ? std::optional(std::pair<int, int>(flags, area)) : std::nullopt;
    }

    void check_ref(Ref ref, const model::Question& filter) const {
        const model::Node* const node = links.claimed.find(ref);
        expect(result_of("dtNavMesh::isValidPolyRef", [&] { return detour.is_valid(handle, ref); }) ==
                   (node != nullptr),
               "dtNavMesh::isValidPolyRef", "true just for a polygon that is there");
        const subjects::Handle asker = mesh.make_asker(4);
        detour.set_filter(asker.get(), filter.include, filter.exclude, nullptr);
        expect((result_of("isValidPolyRef", [&] { return detour.queries.passes(asker.get(), ref); }) != 0) ==
                   (node != nullptr && filter.passes(node->flags)),
               "isValidPolyRef", "true just for a polygon that is there, and passes the filter");

        const int area = node == nullptr || node->off_mesh ? 0 : links.linker->polygon(ref).area;
        const auto with_area = [&](int value) {
            return node == nullptr ? std::nullopt : std::optional(std::pair<int, int>(node->flags, value));
        };
        expect(flags_and_area(ref) == with_area(area), "getPolyFlags or getPolyArea",
               "the polygon's flags and area, or a refusal if it is not there");
        for (const int value : {63 - area, area}) {
            const bool is_set = succeeds("setPolyArea", [&] {
                return detour.set_area(handle, ref, static_cast<std::uint8_t>(value));
            });
            expect(is_set == (node != nullptr) && flags_and_area(ref) == with_area(value) &&
                       (!is_set ||
                        mesh.node_of(mesh.read_tile(mesh.tile_of(ref)), ref).off_mesh == node->off_mesh),
                   "setPolyArea", "the area of a polygon that is there to change, and nothing else");
        }
        check_connection(ref, node != nullptr && node->off_mesh ? node : nullptr);
    }

    void check_connection(Ref ref, const model::Node* connection) const {
        constexpr std::string_view function = "getOffMeshConnectionPolyEndPoints";
        expect(
            result_of("getOffMeshConnectionByRef", [&] { return detour.connection_polygon(handle, ref); }) ==
                (connection != nullptr ? static_cast<int>(ref - mesh.tile_of(ref)) : -1),
            "getOffMeshConnectionByRef", "the connection of that polygon, or null if it is none");
        model::Outline ends(2);
        const auto ask = [&](Ref previous) {
            return succeeds(function, [&] {
                return detour.connection_ends(handle, previous, ref, &ends[0].x, &ends[1].x);
            });
        };
        if (connection == nullptr) return expect(!ask(0), function, "a refusal for what is no connection");
        const auto at_start = std::ranges::find(connection->links, 0, &model::Link::edge);
        for (const model::Link& link : connection->links) {
            const bool is_forward = at_start == connection->links.end() || at_start->target == link.target;
            expect(ask(link.target) && ends[is_forward ? 0 : 1] == connection->corners[0] &&
                       ends[is_forward ? 1 : 0] == connection->corners[1],
                   function, "its ends, with the one that it is entered by first");
        }
    }

    void check_lookups(const oracle::PlacedTile& placed) const {
        const model::Tile& tile = placed.tile;
        for (const std::array<int, 3> place : {std::array{tile.x, tile.y, tile.layer},
                                               {tile.x, tile.y, tile.layer ^ 1},
                                               {tile.x ^ 1, tile.y, tile.layer},
                                               {tile.x, tile.y ^ 1, tile.layer}}) {
            Ref there = 0;
            std::set<Ref> in_cell;
            for (const Ref ref : mesh.tiles()) {
                const model::Tile& other = links.linker->placed(ref).tile;
                if (other.x == place[0] && other.y == place[1]) in_cell.insert(ref);
                if (in_cell.contains(ref) && other.layer == place[2]) there = ref;
            }
            expect(result_of("getTileAt",
                             [&] { return detour.tile_at(handle, place[0], place[1], place[2]); }) == there,
                   "getTileAt", "the tile in that cell and layer, or none");
            expect(
                result_of("getTileRefAt",
                          [&] { return detour.tile_ref_at(handle, place[0], place[1], place[2]); }) == there,
                "getTileRefAt", "the tile in that cell and layer, or none");
            for (const std::size_t room : {1U, 64U}) {
                std::vector<Ref> found(room);
                found.resize(std::clamp(result_of("getTilesAt",
                                                  [&] {
                                                      return detour.tiles_at(handle, place[0], place[1],
                                                                             found.data(),
                                                                             static_cast<int>(room));
                                                  }),
                                        0, 65));
                std::ranges::sort(found);
                expect(
                    found.size() == std::min(room, in_cell.size()) && std::ranges::includes(in_cell, found),
                    "getTilesAt", "the tiles of that cell, each once, as far as there is room");
            }
        }
    }

    void check_state(const oracle::PlacedTile& placed) const {
        constexpr std::string_view both = "storeTileState or restoreTileState";
        const auto all = [&] {
            std::vector<std::optional<std::pair<int, int>>> values(placed.size());
            for (std::size_t i = 0; i < placed.size(); ++i) values[i] = flags_and_area(placed.ref + i);
            return values;
        };
        const auto before = all();
        const int size = std::clamp(
            result_of("getTileStateSize", [&] { return detour.state_size(handle, placed.ref); }), 1, 1 << 24);
        std::vector<std::uint8_t> state(static_cast<std::size_t>(size) + 8 * placed.size() + 64, 0xa5);
        const auto store = [&](int room) {
            return succeeds("storeTileState",
                            [&] { return detour.store_state(handle, placed.ref, state.data(), room); });
        };
        const auto restore = [&](Ref tile, int room) {
            return succeeds("restoreTileState",
                            [&] { return detour.restore_state(handle, tile, state.data(), room); });
        };
        expect(!store(size - 1) && store(size) &&
                   std::count(state.begin() + size, state.end(), 0xa5) == std::ssize(state) - size,
               "getTileStateSize or storeTileState",
               "a state that takes the room that was asked for, and a refusal of less");
        for (std::size_t i = 0; i < placed.size(); ++i) {
            detour.set_flags(handle, placed.ref + i,
                             static_cast<std::uint16_t>(~before[i].value_or(std::pair(0, 0)).first));
            detour.set_area(handle, placed.ref + i, 37);
        }
        expect(!restore(placed.ref, size - 1) && restore(placed.ref, size) && all() == before, both,
               "every polygon's flags and area back, and a refusal of a short state");
        const Ref other = mesh.tiles()[mesh.tiles()[0] == placed.ref ? mesh.tiles().size() - 1 : 0];
        state.resize(state.size() + 8 * links.linker->placed(other).size());
        expect(other == placed.ref || !restore(other, static_cast<int>(state.size())), "restoreTileState",
               "a refusal of another tile's state");
        state[0] ^= 1;
        expect(!restore(placed.ref, size), "restoreTileState", "a refusal of what is no state");
    }
};

void check_case(const model::Body& body, Run& run) {
    const auto& world = std::get<model::WorldCase>(body);
    WorldRun steps(world, run);
    int built = 0;
    for (const model::Step& step : world.steps) {
        if (const auto* add = std::get_if<model::AddTile>(&step); add != nullptr && ++built <= 2)
            check_builder(steps.world().adapted_mesh()->adapter, add->tile, run);
        if (steps.change(step)) continue;
        const model::Question question = steps.question_of(std::get<model::Ask>(step));
        const MeshCheck check{steps.world(), steps.links()};
        check.check_ref(question.start, question);
        if (check.links.claimed.find(question.start) == nullptr) continue;
        // Its last polygon is a connection, if it has any, and the next is past its end.
        const oracle::PlacedTile& placed = check.links.linker->placed(question.start);
        for (const std::size_t index : {placed.size() - 1, placed.size()})
            check.check_ref(placed.ref + index, question);
        check.check_lookups(placed);
        check.check_state(placed);
    }
    steps.links();
}

model::Question generate_filter(const generate::QuestionSite& site) {
    model::Question question;
    choose_limits(site, question);
    return question;
}

std::vector<model::Body> fixed_cases() {
    return {model::shapes::asking({model::shapes::grid(2, 2)}, {})};
}

constexpr Query query{.arguments = {.filter = true}, .generate = generate_filter, .searching = Searching{}};

constexpr std::array<std::string_view, 18> functions{"isValidPolyRef",
                                                     "getPolyFlags",
                                                     "setPolyFlags",
                                                     "getPolyArea",
                                                     "setPolyArea",
                                                     "getOffMeshConnectionByRef",
                                                     "getOffMeshConnectionPolyEndPoints",
                                                     "getTileAt",
                                                     "getTileRefAt",
                                                     "getTilesAt",
                                                     "calcTileLoc",
                                                     "getTileStateSize",
                                                     "storeTileState",
                                                     "restoreTileState",
                                                     "dtNavMesh::init",
                                                     "dtCreateNavMeshData",
                                                     "dtNavMeshDataSwapEndian",
                                                     "dtNavMeshHeaderSwapEndian"};

}  // namespace

Checks checks() {
    return {.query = &query,
            .check = check_case,
            .causes = {&unswapped_id},
            .fixed_cases = fixed_cases,
            .functions = functions};
}

}  // namespace vicinity::nav_mesh

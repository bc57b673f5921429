#include <map>

#include "harness/generate/world.hpp"
#include "harness/model/shapes.hpp"

namespace vicinity::generate::v3 {
namespace {

using namespace model;

/// Tiles of cells on one uneven lattice, as a baker would leave them. A short pattern of bytes says which
/// cells are holes, which are cut in two, and where walls stand.
class Maze {
public:
    explicit Maze(Choices& choices) : choices_(choices) {
        for (std::uint8_t& byte : pattern_) byte = static_cast<std::uint8_t>(choices.bits(1));
    }

    WorldCase run(QuestionGenerator generate_question) && {
        for (int i = 0; i < columns_ * rows_; ++i) tiles_.push_back(tile_at(i % columns_, i / columns_, 0));
        if (choices_.one_in(3)) tiles_.push_back(tile_at(0, 0, 1));
        for (unsigned count = choices_.pick({0U, 0U, 1U, 3U, 6U}); count > 0; --count) connect();
        WorldCase world{{origin_, 8 * scale_, 8 * scale_, 12, 8, 12}};
        std::vector<std::uint32_t> ids(tiles_.size());
        const auto add = [&](std::size_t tile) {
            world.steps.emplace_back(AddTile{static_cast<std::uint32_t>(world.steps.size()), tiles_[tile]});
            return std::get<AddTile>(world.steps.back()).id;
        };
        for (std::size_t tile = 0; tile < tiles_.size(); ++tile) ids[tile] = add(tile);
        const auto choose_place = [&](std::size_t tile) {
            return Place{ids[tile],
                         choices_.below(tiles_[tile].polygons.size() + tiles_[tile].connections.size())};
        };
        for (unsigned asks = 2 + choices_.below(5); asks > 0; --asks) {
            std::size_t tile = choices_.below(tiles_.size());
            const Place place = choose_place(tile);
            const Question question =
                generate_question({choices_, tiles_[tile], place.polygon, scale_, true, false});
            world.steps.emplace_back(Ask{place, question});
            if (!question.interrupted && !choices_.one_in(10)) continue;
            tile = choices_.below(tiles_.size());
            const unsigned change = choices_.below(4);
            if (change < 3) world.steps.emplace_back(RemoveTile{ids[tile]});
            if (change < 2) ids[tile] = add(tile);
            if (change == 3)
                world.steps.emplace_back(SetFlags{choose_place(tile), choices_.pick<std::uint16_t>({0, 2})});
        }
        return world;
    }

private:
    unsigned byte_at(int x, int z, int kind) const {
        return pattern_[static_cast<std::size_t>(x * 7 + z * 19 + x * z + kind * 29) % pattern_.size()];
    }

    Point vertex(int x, int z, int layer) const {
        const auto along = [&](int line, int kind) {
            const double shift = line % cells_ == 0 ? 0
                                                    : unevenness_ * (byte_at(line, 0, kind) % 16 / 7.5 - 1) +
                                                          jitter_ * (byte_at(x, z, kind) % 3 - 1.0);
            return static_cast<float>((line + shift) * 8 / cells_) * scale_;
        };
        return {origin_.x + along(x, 1),
                origin_.y + scale_ * (3.3F * static_cast<float>(layer) +
                                      relief_ * static_cast<float>(byte_at(x, z, 3) % 4)),
                origin_.z + along(z, 2)};
    }

    Tile tile_at(int column, int row, int layer) const {
        Tile tile{column, row, layer, 0.55F * scale_};
        using Corner = std::array<int, 2>;
        std::map<std::array<Corner, 2>, std::pair<std::size_t, std::size_t>> edges;
        const auto add = [&](std::initializer_list<Corner> ring, unsigned byte) {
            Polygon& polygon = tile.polygons.emplace_back();
            polygon.area = std::array<std::uint8_t, 4>{0, 0, 1, 7}[byte >> 6];
            polygon.flags = byte % 23 == 22 ? 2 : 1;
            for (std::size_t i = 0; i < ring.size(); ++i) {
                const Corner a = ring.begin()[i];
                const Corner b = ring.begin()[(i + 1) % ring.size()];
                polygon.corners.push_back(vertex(a[0], a[1], layer));
                Edge& edge = polygon.edges.emplace_back();
                if (a[0] == b[0] && a[0] % cells_ == 0)
                    edge = shapes::border(a[1] < b[1] ? shapes::low_x : shapes::high_x);
                if (a[1] == b[1] && a[1] % cells_ == 0)
                    edge = shapes::border(a[0] < b[0] ? shapes::high_z : shapes::low_z);
                edges[{a, b}] = {tile.polygons.size() - 1, i};
                const auto other = edges.find({b, a});
                if (other == edges.end() || byte_at(a[0] + b[0], a[1] + b[1], 4) % 8 >= 8 - walls_) continue;
                edge = shapes::inner(static_cast<int>(other->second.first));
                tile.polygons[other->second.first].edges[other->second.second] =
                    shapes::inner(static_cast<int>(tile.polygons.size() - 1));
            }
        };
        for (int i = 0; i < cells_ * cells_; ++i) {
            const int x = column * cells_ + i % cells_;
            const int z = row * cells_ + i / cells_;
            const unsigned byte = byte_at(x, z, 5 * layer);
            if (byte % 8 >= 8 - holes_ && i > 0) continue;
            if (byte / 8 % 4 < 2) {
                add({{x, z}, {x, z + 1}, {x + 1, z + 1}, {x + 1, z}}, byte);
            } else {
                add({{x, z}, {x, z + 1}, {x + 1, z + 1}}, byte);
                add({{x, z}, {x + 1, z + 1}, {x + 1, z}}, byte);
            }
        }
        return tile;
    }

    void connect() {
        Tile& from = tiles_[choices_.below(tiles_.size())];
        const Tile& chosen = tiles_[choices_.below(tiles_.size())];
        const Tile& to = std::abs(chosen.x - from.x) <= 1 ? chosen : from;
        const auto inside = [this](const Tile& tile) {
            return point_inside(tile.polygons[choices_.below(tile.polygons.size())].corners);
        };
        constexpr std::array<std::array<std::uint8_t, 3>, 3> sides{{{5, 6, 7}, {4, no_side, 0}, {3, 2, 1}}};
        from.connections.push_back({inside(from), inside(to), 0.1F * scale_, choices_.one_in(2),
                                    sides[to.y - from.y + 1][to.x - from.x + 1],
                                    choices_.pick<std::uint16_t>({1, 1, 2})});
    }

    Choices& choices_;
    int columns_ = choices_.pick({1, 2, 2, 3});
    int rows_ = choices_.pick({1, 2});
    int cells_ = choices_.pick({2, 3, 4, 4, 5, 6, columns_* rows_ > 2 ? 3 : 12});
    unsigned holes_ = choices_.below(4);
    unsigned walls_ = choices_.below(3);
    float scale_ = choices_.pick({1.0F, 1.0F, 4.0F, 100.0F, 0.25F});
    Point origin_ = choices_.pick<Point>({{}, {}, {-8 * scale_, -3, -8 * scale_}, {5000, 20, -300}});
    double unevenness_ = choices_.pick({0.0, 0.3, 0.3});
    double jitter_ = choices_.pick({0.0, 0.06});
    float relief_ = choices_.pick({0.0F, 0.1F, 0.4F});
    std::array<std::uint8_t, 61> pattern_{};
    std::vector<Tile> tiles_;
};

/// A hill or a hollow in the middle, and perhaps a kink in one edge.
void add_hill(Choices& choices, double scale, Polygon& polygon) {
    const auto lifted = [&](Point point, std::initializer_list<double> lifts) {
        point.y += static_cast<float>(scale * choices.pick(lifts));
        return point;
    };
    const auto count = static_cast<std::uint8_t>(polygon.corners.size());
    polygon.detail_points = {lifted(point_inside(polygon.corners), {0.4, 1.8, -1.1, 4.9})};
    const unsigned kinked = choices.below(2 * count);
    std::vector<std::uint8_t> rim;
    for (std::uint8_t corner = 0; corner < count; ++corner) {
        rim.push_back(corner);
        if (corner != kinked) continue;
        rim.push_back(count + 1);
        polygon.detail_points.push_back(lifted(
            between(polygon.corners[corner], polygon.corners[(corner + 1) % count], 0.5), {0.5, -0.7}));
    }
    // The rim is each of a triangle's three edges in turn.
    for (std::size_t i = 0; i < rim.size(); ++i) {
        std::array triangle{rim[i], rim[(i + 1) % rim.size()], count};
        std::rotate(triangle.begin(), triangle.end() - static_cast<std::ptrdiff_t>(i % 3), triangle.end());
        polygon.detail_triangles.push_back(triangle);
        polygon.rim_flags.push_back(static_cast<std::uint8_t>(1 << 2 * (i % 3)));
    }
}

struct TreeStyle {
    unsigned kind;  ///< none, sound, or by corners alone
    float step;
    float headroom;
    bool has_spare_node;
};

void add_tree(const TreeStyle& style, Tile& tile) {
    const auto box_of = [](const Outline& points, std::array<Point, 2> box) {
        for (const Point& point : points)
            for (const auto axis : {&Point::x, &Point::y, &Point::z}) {
                box[0].*axis = std::min(box[0].*axis, point.*axis);
                box[1].*axis = std::max(box[1].*axis, point.*axis);
            }
        return box;
    };
    if (style.kind == 0 || tile.polygons.empty()) return;
    std::array bounds{tile.polygons[0].corners[0], tile.polygons[0].corners[0]};
    for (const Polygon& polygon : tile.polygons)
        bounds = box_of(polygon.detail_points, box_of(polygon.corners, bounds));
    bounds[0].y -= style.headroom;
    bounds[1].y += style.headroom;
    tile.tree = {bounds[0], bounds[1], 1 / style.step, style.has_spare_node};
    for (Polygon& polygon : tile.polygons) {
        std::array box = box_of(polygon.corners, {polygon.corners[0], polygon.corners[0]});
        if (style.kind == 1) box = box_of(polygon.detail_points, box);
        for (std::size_t i = 0; i < 6; ++i) {
            const auto axis = std::array{&Point::x, &Point::y, &Point::z}[i % 3];
            polygon.leaf[i] = static_cast<std::uint16_t>(
                std::min((box[i / 3].*axis - bounds[0].*axis) * tile.tree->steps_per_unit, 65535.0F));
        }
    }
}

}  // namespace

WorldCase generate_search_world(Choices& choices, const Arguments& arguments,
                                QuestionGenerator generate_question) {
    // They come first, since a world may use up all the rest. They are read round and round.
    std::string bytes = take_habits(choices);
    for (int i = 0; i < 4; ++i) bytes += bytes.substr(1);
    Choices extras(bytes);
    const bool is_maze = !extras.one_in(3);
    WorldCase world =
        is_maze ? Maze(choices).run(generate_question) : v2::generate_world(choices, generate_question);
    if (!is_maze) fit_for_lines(extras, world);

    const float scale = world.settings.tile_width / 8;
    const unsigned hills = extras.pick({0U, 2U, 5U});
    const bool has_connections = std::ranges::any_of(world.steps, [](const Step& step) {
        return std::holds_alternative<AddTile>(step) && !std::get<AddTile>(step).tile.connections.empty();
    });
    const TreeStyle style{
        extras.pick({0U, 1U, 1U, 2U}), scale * extras.pick({0.3F, 0.05F, 1.0F}),
        scale * (!has_connections && extras.one_in(32) ? 30000 : extras.pick({0.0F, 2.0F, 50.0F})),
        extras.one_in(2)};
    std::map<std::uint32_t, const Tile*> tiles;
    std::vector<std::uint32_t> ids;
    for (Step& step : world.steps) {
        if (auto* const add = std::get_if<AddTile>(&step)) {
            for (std::size_t i = 0; hills > 0 && i < add->tile.polygons.size(); i += hills)
                if (add->tile.polygons[i].detail_points.empty() && add->tile.connections.empty())
                    add_hill(extras, scale, add->tile.polygons[i]);
            add_tree(style, add->tile);
            tiles[add->id] = &add->tile;
            ids.push_back(add->id);
        } else if (const auto* const remove = std::get_if<RemoveTile>(&step);
                   remove != nullptr && ids.size() > 1 && !extras.one_in(16)) {
            std::erase(ids, remove->id);
        } else if (auto* const ask = std::get_if<Ask>(&step)) {
            if (arguments.needs_goal || (arguments.goal && extras.one_in(2))) {
                const std::uint32_t id = !arguments.needs_goal || extras.one_in(4)
                                             ? ask->place.tile
                                             : ids[extras.below(ids.size())];
                const std::vector<Polygon>& polygons = tiles.at(id)->polygons;
                ask->goal = {id, extras.below(polygons.size() + tiles.at(id)->connections.size())};
                const Outline& corners = polygons[ask->goal->polygon % polygons.size()].corners;
                const double outwards = extras.pick({0.0, 0.8, 1.0, 1.3});
                ask->question.end =
                    between(point_inside(corners), corners[extras.below(corners.size())], outwards);
                if (extras.one_in(64)) ask->question.end.z = std::numeric_limits<float>::quiet_NaN();
            }
            ask->question = arguments.only(ask->question);
        }
    }
    return world;
}

}  // namespace vicinity::generate::v3

#include "harness/generate/world.hpp"
#include "harness/generate/v1/tile_ground.hpp"

namespace vicinity::generate::v1 {

using namespace model;

namespace {

class WorldGenerator {
public:
    WorldGenerator(Choices& choices, QuestionGenerator generate_question)
        : choices_(choices), generate_question_(generate_question) {}

    WorldCase run() {
        choose_settings();
        // Each world turns some features wholly off, so that the others are seen at full strength.
        with_flags_ = choices_.one_in(3);
        with_connections_ = choices_.one_in(3);
        with_loose_borders_ = choices_.one_in(4);

        for (unsigned tiles = choices_.pick({1U, 2U, 2U, 3U, 3U, 4U, 4U, 6U}); tiles > 0; --tiles)
            add_tile_nearby();
        ask();
        for (unsigned steps = choices_.below(6); steps > 0; --steps) {
            switch (choices_.below(12)) {
                case 7: add_tile_nearby(); break;
                case 8: remove_tile(); break;
                case 9:
                case 10: replace_tile(); break;
                case 11: set_flags(); break;
                default: ask();
            }
        }
        if (!std::holds_alternative<Ask>(made_.steps.back())) ask();
        return std::move(made_);
    }

private:
    struct Added {
        std::size_t step;
        bool present;
    };

    const Tile& tile_of(std::size_t id) const { return std::get<AddTile>(made_.steps[added_[id].step]).tile; }
    float scaled(double units) const { return static_cast<float>(units * scale_); }

    void choose_settings() {
        Settings& settings = made_.settings;
        scale_ = choices_.pick({1.0, 1.0, 1.2, 0.25, 100.0, 120.0, 533.3333 / cell_units, 1.0 / 128});
        const auto offset = [this] {
            return choices_.pick({0.0F, -8.0F, 120.3F, 4096.0F, -5000.7F, 17066.666F, 470000.0F, 1e6F});
        };
        if (choices_.one_in(2)) settings.origin = {offset(), choices_.pick({0.0F, -300.5F}), offset()};
        settings.tile_width = settings.tile_depth = scaled(cell_units);
        if (scale_ < 0.1) settings.tolerance = 1e-4F;
        if (choices_.one_in(16)) settings.tolerance = choices_.pick({0.0F, scaled(0.5), scaled(1.0 / 64)});

        using Bits = std::array<unsigned, 3>;
        const Bits bits = choices_.pick<Bits>({{16, 6, 10},
                                               {10, 14, 8},
                                               {16, 28, 20},
                                               {12, 21, 31},
                                               {21, 3, 8},
                                               {16, 6, 10},
                                               {16, 28, 20},
                                               {22, 2, 8}});
        settings.salt_bits = bits[0];
        settings.tile_bits = bits[1];
        settings.polygon_bits = bits[2];
    }

    /// A baker rounds a tile's corner to floats first, which is why neighbours disagree about their border.
    Point corner_of(const Tile& tile) const {
        const Settings& settings = made_.settings;
        return {settings.origin.x + static_cast<float>(tile.x) * settings.tile_width, settings.origin.y,
                settings.origin.z + static_cast<float>(tile.y) * settings.tile_depth};
    }

    Point moved(const Point& point, const CellPoint& by) const {
        return {point.x + scaled(by.x), point.y + scaled(by.y), point.z + scaled(by.z)};
    }

    std::uint16_t choose_flags() {
        return with_flags_ ? choices_.pick<std::uint16_t>({1, 1, 1, 1, 2, 3, 0x8000, 0}) : 1;
    }

    void add_tile_nearby() {
        Tile tile;
        if (!added_.empty()) {
            using Shift = std::array<int, 2>;
            const Tile& beside = tile_of(choices_.below(added_.size()));
            const Shift shift = choices_.pick<Shift>(
                {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {0, 0}, {0, 0}, {0, 0}, {1, 0}, {0, 1}, {1, 1}, {-1, 1}});
            tile.x = beside.x + shift[0];
            tile.y = beside.y + shift[1];
        }
        const auto is_in_its_place = [&](const Added& other) {
            const Tile& there = std::get<AddTile>(made_.steps[other.step]).tile;
            return other.present && there.x == tile.x && there.y == tile.y && there.layer == tile.layer;
        };
        const bool collides = choices_.one_in(32);
        while (!collides && std::any_of(added_.begin(), added_.end(), is_in_its_place)) ++tile.layer;
        fill(tile);
        add(std::move(tile));
    }

    void fill(Tile& tile) {
        // Mostly off the lattice: on it, slopes meet the height limit exactly, and doubles cannot judge that.
        tile.climb = scaled(choices_.one_in(5) ? choices_.pick({0.5, 1.0, 2.0, 0.0})
                                               : choices_.pick({0.55, 4.1, 1.1, 4.1, 0.3}));
        const TileGround ground =
            generate_tile_ground(choices_, choices_.pick({0.0, 0.0, 0.0, 2.0, 1.0, -2.0, 4.0, 20.0}));
        Point corner = corner_of(tile);
        if (with_loose_borders_) {
            corner.x += choices_.pick({0.0F, 0.005F, -0.005F, 0.01F, -0.01F, 0.02F});
            const int may_shake = corner.z == 0 ? 0 : 1;
            corner.z += choices_.pick({0.0F, 0.015F, -0.025F});
            corner.z = nudged(corner.z, choices_.around_zero(2) * may_shake);
        }
        const bool reversed = choices_.one_in(8);

        tile.polygons.reserve(ground.faces.size());
        for (const TileGround::Face& face : ground.faces) {
            Polygon& polygon =
                tile.polygons.emplace_back(Polygon{Outline(face.corners.size()), face.edges, choose_flags()});
            for (std::size_t i = 0; i < face.corners.size(); ++i)
                polygon.corners[i] = moved(corner, ground.vertices[face.corners[i]]);
            if (reversed) {
                std::reverse(polygon.corners.begin() + 1, polygon.corners.end());
                std::reverse(polygon.edges.begin(), polygon.edges.end());
            }
        }
        for (unsigned count = with_connections_ ? choices_.below(4) : 0; count > 0; --count)
            add_connection(tile);
    }

    void add_connection(Tile& tile) {
        const Point start =
            point_near(choices_, tile.polygons[choices_.below(tile.polygons.size())].corners, scale_);
        const CellPoint end{4 + choices_.around_zero(24) / 4.0, choices_.pick({0.0, 2.0, 0.5, 4.0}),
                            4 + choices_.around_zero(24) / 4.0};
        const auto cell = [](double units) { return units < 0 ? 0 : units < cell_units ? 1 : 2; };
        constexpr std::array<std::array<std::uint8_t, 3>, 3> sides{{{5, 6, 7}, {4, no_side, 0}, {3, 2, 1}}};
        tile.connections.push_back({start, moved(corner_of(tile), end),
                                    scaled(choices_.pick({0.6, 0.0, 1.0, 3.0})), !choices_.one_in(3),
                                    sides[cell(end.z)][cell(end.x)], choose_flags()});
    }

    void add(Tile tile) {
        made_.steps.emplace_back(AddTile{static_cast<std::uint32_t>(added_.size()), std::move(tile)});
        added_.push_back({made_.steps.size() - 1, true});
    }

    std::uint32_t remove_tile() {
        const std::uint32_t id = choose_tile();
        added_[id].present = false;
        made_.steps.emplace_back(RemoveTile{id});
        return id;
    }

    void replace_tile() {
        Tile tile = tile_of(remove_tile());
        if (choices_.one_in(2)) {
            tile = {tile.x, tile.y, tile.layer};
            fill(tile);
        }
        add(std::move(tile));
    }

    /// Mostly one that is present.
    std::uint32_t choose_tile() {
        const std::uint32_t id = choices_.below(added_.size());
        return added_[id].present || choices_.one_in(3) ? id : static_cast<std::uint32_t>(added_.size() - 1);
    }

    Place choose_place() {
        const std::uint32_t id = choose_tile();
        const auto count =
            static_cast<std::uint32_t>(tile_of(id).polygons.size() + tile_of(id).connections.size());
        return {id, choices_.one_in(64) ? count : choices_.below(count)};
    }

    void set_flags() {
        made_.steps.emplace_back(SetFlags{choose_place(), choices_.pick<std::uint16_t>({0, 1, 2})});
    }

    void ask() {
        const Place place = choose_place();
        made_.steps.emplace_back(Ask{
            place, generate_question_({choices_, tile_of(place.tile), place.polygon, scale_, with_flags_})});
    }

    Choices& choices_;
    QuestionGenerator generate_question_;
    WorldCase made_;
    std::vector<Added> added_;  ///< by id
    double scale_ = 1;
    bool with_flags_ = false;
    bool with_connections_ = false;
    bool with_loose_borders_ = false;
};

}  // namespace

Point point_near(Choices& choices, const Outline& corners, double scale) {
    const unsigned kind = choices.below(4);
    const Point& a = corners[choices.below(corners.size())];
    if (kind == 1) return a;
    if (kind == 2) {
        const auto step = [&](unsigned reach) {
            return static_cast<float>(choices.around_zero(reach) / 2.0 * scale);
        };
        return {a.x + step(8), a.y + step(1), a.z + step(8)};
    }
    const Point& b = corners[corners.size() / 2];
    return {a.x + (b.x - a.x) / 2, a.y + (b.y - a.y) / 2, a.z + (b.z - a.z) / 2};
}

WorldCase generate_world(Choices& choices, QuestionGenerator generate_question) {
    return WorldGenerator(choices, generate_question).run();
}

}  // namespace vicinity::generate::v1

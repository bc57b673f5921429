#include <deque>
#include <tuple>

#include "harness/generate/v2/frame.hpp"
#include "harness/generate/world.hpp"

namespace vicinity::generate::v2 {
namespace {

using namespace model;

Frame choose_frame(Choices& choices) {
    Frame frame{{.far = choices.one_in(3),
                 .flags = choices.one_in(4),
                 .connections = choices.one_in(3),
                 .detail = choices.one_in(4),
                 .seams = choices.one_in(4),
                 .part_open = choices.one_in(2),
                 .strays = choices.one_in(4),
                 .ties = choices.one_in(4),
                 .layers = choices.one_in(5),
                 .long_life = choices.one_in(5),
                 .large = choices.one_in(6)}};
    Settings& settings = frame.settings;
    frame.scale = choices.pick({1.0, 1.2, 255 / cell_units, 0.25, 100.0, 533.3333 / cell_units, 4.0, 1.0});
    frame.climb = choices.pick({0.55, 1.1, 0.3, frame.with.ties ? 0.5 : 4.1});
    const auto offset = [&choices] {
        return choices.pick({4096.0F, -5000.7F, 17066.666F, -8.0F, 65536.0F, -300000.0F, 1e6F, 0.0F});
    };
    if (frame.with.far) settings.origin = {offset(), choices.pick({0.0F, -300.5F}), offset()};
    settings.tile_width = frame.scaled(cell_units);
    settings.tile_depth = frame.scaled(cell_units * choices.pick({1.0, 1.0, 0.5, 3.0}));
    if (choices.one_in(8)) settings.tolerance = choices.pick({0.0F, 1e-4F, frame.scaled(0.25)});

    // The last two have salts that wrap within a few reloads, in a mesh that can have them.
    using Bits = std::array<unsigned, 3>;
    const Bits bits =
        choices.pick<Bits>({{10, 10, 12}, {16, 28, 20}, {12, 21, 31}, {16, 6, 10}, {2, 20, 20}, {3, 6, 31}});
    settings.salt_bits = bits[0];
    settings.tile_bits = bits[1];
    settings.polygon_bits = bits[2];
    return frame;
}

class WorldGenerator {
public:
    WorldGenerator(Choices& choices, QuestionGenerator generate_question)
        : choices_(choices), generate_question_(generate_question), frame_(choose_frame(choices)) {}

    WorldCase run() && {
        // A row puts tiles that are no neighbours in each other's reach.
        const unsigned row = choices_.below(4);
        Tile cell{choices_.around_zero(2), choices_.around_zero(2)};
        for (unsigned tiles = choices_.pick({2U, 2U, 3U, 3U, 4U, 1U}) + (frame_.with.strays ? 1 : 0);
             tiles > 0; --tiles) {
            add(new_tile(cell.x, cell.y));
            const unsigned way = choices_.below(frame_.with.strays ? 16 : 8);
            const auto [x, z] = directions[way < 4 ? way : row];
            cell = way == 4 ? cell : Tile{cell.x + x, cell.y + z};
        }
        if (frame_.with.layers) add_layers();
        ask();
        if (frame_.with.long_life) live_long();
        for (unsigned steps = choices_.below(7); steps > 0; --steps) take_a_step();
        if (!std::holds_alternative<Ask>(steps_.back())) ask();
        return {frame_.settings, std::move(steps_)};
    }

private:
    std::vector<const Tile*> present() const {
        std::vector<const Tile*> tiles;
        tiles.reserve(present_.size());
        for (const std::uint32_t id : present_) tiles.push_back(&tiles_[id]);
        return tiles;
    }

    /// In the lowest layer that is free.
    Tile empty_tile(std::int32_t x, std::int32_t y) const {
        Tile tile{x, y, 0, frame_.scaled(frame_.climb)};
        const auto is_in_its_place = [&](std::uint32_t id) {
            return tiles_[id].x == x && tiles_[id].y == y && tiles_[id].layer == tile.layer;
        };
        while (std::ranges::any_of(present_, is_in_its_place)) ++tile.layer;
        return tile;
    }

    Tile new_tile(std::int32_t x, std::int32_t y) {
        Tile tile = empty_tile(x, y);
        if (choices_.one_in(8)) tile.climb = frame_.scaled(choices_.pick({0.0, 2.1, 0.2}));
        fill_with_ground(choices_, frame_, tile);
        for (unsigned count = frame_.with.connections ? choices_.below(4) : 0; count > 0; --count)
            tile.connections.push_back(choose_connection(choices_, frame_, tile, present()));
        return tile;
    }

    void add(Tile tile, std::optional<std::uint32_t> restores = {}) {
        present_.push_back(static_cast<std::uint32_t>(tiles_.size()));
        steps_.emplace_back(AddTile{present_.back(), tile, restores});
        tiles_.push_back(std::move(tile));
    }

    const Tile& remove(std::uint32_t id) {
        std::erase(present_, id);
        steps_.emplace_back(RemoveTile{id});
        return tiles_[id];
    }

    /// Mostly one of the oldest, which have the ground that is more than strips. If none is left, the last.
    std::uint32_t choose_present() {
        const unsigned choice = choices_.below(8);
        if (present_.empty()) return static_cast<std::uint32_t>(tiles_.size() - 1);
        return choice == 7 ? present_.back() : present_[choice % present_.size()];
    }

    /// Past Detour's 32 layers, and past the 16 overlaps that a polygon keeps a list of. They are floors high
    /// over a tile, or ramps that rise from its border, side by side or one over another.
    void add_layers() {
        const Tile& base = tiles_[choose_present()];
        const unsigned count = choices_.pick({17U, 18U, 16U, 5U, 33U, 35U});
        const unsigned kind = choices_.below(4);
        const unsigned direction = choices_.below(4);
        const unsigned strips = choices_.pick({1U, 1U, 2U, 4U});
        const auto [x, z] = kind < 2 ? std::array{0, 0} : directions[direction];
        for (unsigned i = 0; i < count; ++i) {
            Tile tile = empty_tile(base.x + x, base.y + z);
            Strips layer{
                (direction + 2) % 4, 0, cell_units, kind < 2 ? 1 : strips, kind < 2 ? 20.0 + 11 * i : 0,
                0.37 * (i % 7)};
            if (kind == 1) layer.to = cell_units / 2;
            if (kind == 3)
                std::tie(layer.from, layer.to) =
                    std::pair{cell_units * i / count, cell_units * (i + 1) / count};
            add_strips(frame_, layer, frame_.corner_of(tile), tile);
            add(std::move(tile));
        }
    }

    /// One tile comes and goes: often enough to drain what leaks, and now and then past a salt of 10 bits.
    void live_long() {
        const std::uint32_t first = choose_present();
        const bool is_small = tiles_[first].polygons.size() <= 8 && present_.size() <= 4;
        const unsigned reloads = is_small && choices_.one_in(16) ? 1023 + choices_.below(3)
                                                                 : choices_.pick({8U, 3U, 7U, 14U, 30U});
        add(remove(first));
        for (unsigned i = 1; i < reloads; ++i) add(remove(present_.back()));
        ask_in(first);
        ask_in(present_.back());
    }

    /// Several tiles go, and come back in any order, some under their old refs.
    void reload_several() {
        std::vector<std::uint32_t> gone;
        for (unsigned count = 2 + choices_.below(4); count > 0 && !present_.empty(); --count) {
            gone.push_back(choose_present());
            remove(gone.back());
        }
        while (!gone.empty()) {
            const std::uint32_t id = gone[choices_.below(gone.size())];
            std::erase(gone, id);
            add(tiles_[id], choices_.one_in(2) ? std::optional(id) : std::nullopt);
        }
    }

    void take_a_step() {
        const unsigned kind = choices_.below(13);
        const std::uint32_t id = choose_present();
        if (kind == 6) {
            add(new_tile(tiles_[id].x + choices_.around_zero(1), tiles_[id].y));
        } else if (kind == 7) {
            remove(id);
        } else if (kind == 8) {
            // As a game that streams may: under its old ref, or another tile's, which may be there still.
            const std::uint32_t old = choices_.one_in(4) ? choices_.below(tiles_.size()) : id;
            add(remove(id), choices_.one_in(2) ? std::optional(old) : std::nullopt);
        } else if (kind == 9) {
            remove(id);
            add(new_tile(tiles_[id].x, tiles_[id].y));
        } else if (kind == 10 && present_.size() > 8) {  // down to a few layers
            for (std::size_t left = choices_.pick({4U, 8U, 17U}); present_.size() > left;)
                remove(present_[left - 1]);
        } else if (kind == 11) {
            steps_.emplace_back(SetFlags{choose_place(id), choices_.pick<std::uint16_t>({0, 1, 2})});
        } else if (kind == 12) {
            reload_several();
        } else {
            ask();
        }
    }

    Place choose_place(std::uint32_t id) {
        return {id, choices_.below(tiles_[id].polygons.size() + tiles_[id].connections.size())};
    }

    void ask() { ask_in(choices_.one_in(16) ? choices_.below(tiles_.size()) : choose_present()); }

    void ask_in(std::uint32_t id) {
        const Place place = choose_place(id);
        QuestionSite site{choices_, tiles_[id], place.polygon, frame_.scale, frame_.with.flags, false};
        if (frame_.with.ties && place.polygon < site.tile.polygons.size() && choices_.one_in(2))
            site.tie = choose_tie(choices_, frame_, site.tile.polygons[place.polygon], present());
        steps_.emplace_back(Ask{place, generate_question_(site)});
    }

    Choices& choices_;
    QuestionGenerator generate_question_;
    Frame frame_;
    std::vector<Step> steps_;
    std::deque<Tile> tiles_;  ///< by id; they never move
    std::vector<std::uint32_t> present_;
};

}  // namespace

WorldCase generate_world(Choices& choices, QuestionGenerator generate_question) {
    return WorldGenerator(choices, generate_question).run();
}

}  // namespace vicinity::generate::v2

#include "vicinity/audit/stage.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "vicinity/check/convert.hpp"

namespace vicinity::audit {

Numbering::Numbering(const io::Level& level, const check::Subject& subject) : options_(level.options) {
    const RefLayout layout = level.options.refs;
    const scene::Ref first_ref = scene::Ref{1} << (layout.tile_bits + layout.polygon_bits);
    std::size_t most_polygons = 1;
    std::uint32_t slots = 1;
    for (const io::StoredTile& stored : level.tiles) {
        // A format stores the refs of all its tiles or of none.
        const auto ref = static_cast<scene::Ref>(stored.ref);
        file_refs_.push_back(ref != 0 ? ref : first_ref + (file_refs_.size() << layout.polygon_bits));
        slots = std::max(
            slots, static_cast<std::uint32_t>(file_refs_.back() % first_ref >> layout.polygon_bits) + 1);
        most_polygons = std::max(most_polygons, stored.tile.polygons.size());
    }
    options_.max_tiles = slots;
    if (subject.fit(options_).refs == layout) return;

    sorted_ = file_refs_;
    std::ranges::sort(sorted_);
    options_.max_tiles = static_cast<std::uint32_t>(std::max<std::size_t>(sorted_.size(), 1));
    options_.refs = RefLayout::narrow(options_.max_tiles, static_cast<std::uint32_t>(most_polygons));
    options_ = subject.fit(options_);
    if (validate(options_) || options_.max_tiles < sorted_.size() ||
        most_polygons > scene::Ref{1} << options_.refs.polygon_bits) {
        throw std::runtime_error(
            fmt::format("{}: {} tiles of up to {} polygons are too many for the linked Detour's {}-bit refs. "
                        "Configure with "
                        "-DDetour_ROOT for a Detour that has DT_POLYREF64, or use --subject vicinity",
                        level.name, sorted_.size(), most_polygons, options_.refs.width()));
    }
}

scene::Ref Numbering::to_subject(scene::Ref ref) const {
    if (sorted_.empty()) return ref;
    const auto after = std::ranges::upper_bound(sorted_, ref);
    if (after == sorted_.begin() || (ref - after[-1]) >> options_.refs.polygon_bits != 0) return 0;
    const auto slot = static_cast<scene::Ref>(after - sorted_.begin() - 1);
    return ((scene::Ref{1} << options_.refs.tile_bits | slot) << options_.refs.polygon_bits) +
           (ref - after[-1]);
}

scene::Ref Numbering::to_file(scene::Ref ref) const {
    const scene::Ref slot = (ref >> options_.refs.polygon_bits) - (scene::Ref{1} << options_.refs.tile_bits);
    return slot < sorted_.size() ? sorted_[slot] + ref % (scene::Ref{1} << options_.refs.polygon_bits) : ref;
}

void Numbering::to_file(scene::Graph& graph) const {
    for (scene::Node& node : graph.nodes) {
        node.ref = to_file(node.ref);
        for (scene::Link& link : node.links) link.target = to_file(link.target);
    }
}

void Numbering::to_file(scene::Answer& answer) const {
    for (scene::Found& found : answer.polygons) found = {to_file(found.ref), to_file(found.parent)};
}

namespace {

std::string place_of(const Tile& tile) {
    return fmt::format("tile ({}, {}, layer {})", tile.x, tile.y, tile.layer);
}

}  // namespace

Stage::Stage(const io::Level& level, const check::Subject& subject)
    : numbering(level, subject), model(check::to_scene(numbering.options())) {
    // After a crash the subject's mesh cannot be trusted, so it is built again from the start.
    while (!load(level, subject)) {
    }
    for (std::size_t i = 0; i < level.tiles.size(); ++i) {
        if (!crashes.contains(i)) model.add(check::to_scene(level.tiles[i].tile), numbering.tile_ref(i));
    }
}

bool Stage::load(const io::Level& level, const check::Subject& subject) {
    world = subject.make_world(numbering.options());
    for (std::size_t i = 0; i < level.tiles.size(); ++i) {
        if (crashes.contains(i)) continue;
        const Tile& tile = level.tiles[i].tile;
        try {
            if (!world->add(tile, numbering.tile_ref(i)))
                throw check::SubjectCrash("it refuses a valid tile");
        } catch (const check::SubjectCrash& crash) {
            crashes[i] = fmt::format("{}: {}", place_of(tile), crash.what());
            return false;
        } catch (const std::runtime_error& error) {
            throw std::runtime_error(fmt::format("{}: {}: {}", level.name, place_of(tile), error.what()));
        }
    }
    return true;
}

}  // namespace vicinity::audit

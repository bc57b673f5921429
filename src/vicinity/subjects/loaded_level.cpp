#include "vicinity/subjects/loaded_level.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace vicinity::subjects {

Numbering::Numbering(const io::Level& level, const Subject& subject) : options_(level.options) {
    const RefLayout layout = level.options.refs;
    const model::Ref first_ref = model::Ref{1} << (layout.tile_bits + layout.polygon_bits);
    std::size_t most_polygons = 1;
    std::uint32_t slots = 1;
    for (const io::StoredTile& stored : level.tiles) {
        // A format stores the refs of all its tiles or of none.
        const auto ref = static_cast<model::Ref>(stored.ref);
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
        most_polygons > model::Ref{1} << options_.refs.polygon_bits) {
        throw std::runtime_error(
            fmt::format("{}: {} tiles of up to {} polygons are too many for the linked Detour's {}-bit refs. "
                        "Configure with "
                        "-DDetour_ROOT for a Detour that has DT_POLYREF64, or use --subject vicinity",
                        level.name, sorted_.size(), most_polygons, options_.refs.width()));
    }
}

model::Ref Numbering::to_subject(model::Ref ref) const {
    if (sorted_.empty()) return ref;
    const auto after = std::ranges::upper_bound(sorted_, ref);
    if (after == sorted_.begin() || (ref - after[-1]) >> options_.refs.polygon_bits != 0) return 0;
    const auto slot = static_cast<model::Ref>(after - sorted_.begin() - 1);
    return ((model::Ref{1} << options_.refs.tile_bits | slot) << options_.refs.polygon_bits) +
           (ref - after[-1]);
}

model::Ref Numbering::to_file(model::Ref ref) const {
    const model::Ref slot = (ref >> options_.refs.polygon_bits) - (model::Ref{1} << options_.refs.tile_bits);
    return slot < sorted_.size() ? sorted_[slot] + ref % (model::Ref{1} << options_.refs.polygon_bits) : ref;
}

void Numbering::to_file(model::Graph& graph) const {
    for (model::Node& node : graph.nodes) {
        node.ref = to_file(node.ref);
        for (model::Link& link : node.links) link.target = to_file(link.target);
    }
}

namespace {

std::string place_of(const Tile& tile) {
    return fmt::format("tile ({}, {}, layer {})", tile.x, tile.y, tile.layer);
}

}  // namespace

LoadedLevel::LoadedLevel(const io::Level& level, const Subject& subject) : numbering(level, subject) {
    // After a crash the subject's mesh cannot be trusted, so it is built again from the start.
    while (!load(level, subject)) {
    }
}

bool LoadedLevel::load(const io::Level& level, const Subject& subject) {
    world = subject.make_world(numbering.options());
    for (std::size_t i = 0; i < level.tiles.size(); ++i) {
        if (crashes.contains(i)) continue;
        const Tile& tile = level.tiles[i].tile;
        try {
            if (!world->add(tile, numbering.tile_ref(i))) throw SubjectCrash("it refuses a valid tile");
        } catch (const SubjectCrash& crash) {
            crashes.try_emplace(i, fmt::format("{}: {}", place_of(tile), crash.what()), crash.hung());
            return false;
        } catch (const std::runtime_error& error) {
            throw std::runtime_error(fmt::format("{}: {}: {}", level.name, place_of(tile), error.what()));
        }
    }
    return true;
}

}  // namespace vicinity::subjects

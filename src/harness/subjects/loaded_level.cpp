#include "harness/subjects/loaded_level.hpp"

#include <fmt/core.h>

namespace vicinity::subjects {

namespace {

MeshOptions narrowed(MeshOptions options, const Subject& subject, std::size_t tiles,
                     std::size_t most_polygons) {
    options.max_tiles = static_cast<std::uint32_t>(std::max<std::size_t>(tiles, 1));
    options.refs = RefLayout::narrow(options.max_tiles, static_cast<std::uint32_t>(most_polygons));
    return subject.fit(options);
}

std::string place_of(const Tile& tile) {
    return fmt::format("tile ({}, {}, layer {})", tile.x, tile.y, tile.layer);
}

}  // namespace

Mesh mesh_of(const io::Level& level, const ShowProgress& progress) {
    Result<Mesh> mesh = Mesh::create(level.options);
    if (!mesh) throw std::runtime_error(level.name + ": " + mesh.error().message);
    for (std::size_t i = 0; i < level.tiles.size(); ++i) {
        if (progress) progress(i, level.tiles.size());
        const Result<TileRef> added = mesh->add_tile(level.tiles[i].tile, level.tiles[i].ref);
        if (!added) throw std::runtime_error(level.name + ": " + added.error().message);
    }
    return std::move(*mesh);
}

std::size_t polygon_count(const io::Level& level) {
    std::size_t count = 0;
    for (const io::StoredTile& stored : level.tiles) count += stored.tile.polygons.size();
    return count;
}

model::Ref file_ref(const io::Level& level, std::size_t index) {
    // A format stores the refs of all its tiles or of none.
    const auto stored = static_cast<model::Ref>(level.tiles[index].ref);
    const RefLayout& layout = level.options.refs;
    return stored != 0 ? stored : ((model::Ref{1} << layout.tile_bits) + index) << layout.polygon_bits;
}

bool can_number(const Subject& subject, const MeshOptions& level, std::size_t tiles,
                std::size_t most_polygons) {
    if (subject.fit(level).refs == level.refs) return true;
    const MeshOptions fitted = narrowed(level, subject, tiles, most_polygons);
    return !validate(fitted) && fitted.max_tiles >= tiles &&
           most_polygons <= model::Ref{1} << fitted.refs.polygon_bits;
}

Numbering::Numbering(const io::Level& level, const Subject& subject) : options_(level.options) {
    const RefLayout layout = level.options.refs;
    const model::Ref first_ref = model::Ref{1} << (layout.tile_bits + layout.polygon_bits);
    std::size_t most_polygons = 1;
    std::uint32_t slots = 1;
    for (const io::StoredTile& stored : level.tiles) {
        file_refs_.push_back(file_ref(level, file_refs_.size()));
        slots = std::max(
            slots, static_cast<std::uint32_t>(file_refs_.back() % first_ref >> layout.polygon_bits) + 1);
        most_polygons = std::max(most_polygons, stored.tile.polygons.size());
    }
    options_.max_tiles = slots;
    // A tile on its own has the cell that its bounds make, and Detour looks for it by the cell that it names.
    if (level.format == "tile" || level.format == "mmtile") {
        options_.origin.x -= options_.tile_width * static_cast<float>(level.tiles.at(0).tile.x);
        options_.origin.z -= options_.tile_depth * static_cast<float>(level.tiles.at(0).tile.y);
    }
    if (subject.fit(options_).refs == layout) return;

    sorted_ = file_refs_;
    std::ranges::sort(sorted_);
    options_ = narrowed(options_, subject, sorted_.size(), most_polygons);
    if (!can_number(subject, level.options, sorted_.size(), most_polygons)) {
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
            crashes.try_emplace(i, fmt::format("{}: {}", place_of(tile), crash.what()), "addTile",
                                crash.hung);
            return false;
        } catch (const std::runtime_error& error) {
            throw std::runtime_error(fmt::format("{}: {}: {}", level.name, place_of(tile), error.what()));
        }
    }
    return true;
}

}  // namespace vicinity::subjects

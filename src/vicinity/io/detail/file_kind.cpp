#include "vicinity/io/detail/file_kind.hpp"

#include <string_view>

#include "vicinity/io/detail/flax_reader.hpp"
#include "vicinity/io/detail/layouts.hpp"
#include "vicinity/io/detail/message.hpp"
#include "vicinity/io/detail/server_files.hpp"
#include "vicinity/io/detail/set_reader.hpp"

namespace vicinity::io::detail {
namespace {

using namespace std::string_view_literals;

constexpr std::uint32_t unreal_package_magic = 0x9e2a83c1;

bool is_text(std::string_view start) {
    return start.find('\0') == std::string_view::npos;
}

std::string_view text_of(Bytes bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

bool is_obj(std::string_view start) {
    const auto has_line = [&](std::string_view after_newline) {
        return start.starts_with(after_newline.substr(1)) ||
               start.find(after_newline) != std::string_view::npos;
    };
    return is_text(start) && (has_line("\nv ") || has_line("\nv\t") || has_line("\nmtllib "));
}

}  // namespace

FileKind kind_of(Bytes start, std::uint64_t file_size) {
    if (find_magic(start, tile_magic)) return FileKind::tile;
    if (find_magic(start, set_magic) || is_bare_set(start)) return FileKind::set;
    if (is_mmap(start, file_size)) return FileKind::mmap;
    if (find_magic(start, server_magic)) return FileKind::mmtile;
    return is_flax_navmesh(start) ? FileKind::flax : FileKind::other;
}

Packing packing_of(Bytes start) {
    const std::string_view text = text_of(start);
    if (find_magic(start, tile_cache_magic) && !is_text(text)) return Packing::tile_cache;
    if (text.starts_with("EQNAVMESH")) return Packing::eqemu;
    return text.starts_with("\x1f\x8b\x08"sv) ? Packing::gzip : Packing::none;
}

bool is_lfs_pointer(Bytes start) {
    return text_of(start).starts_with("version https://git-lfs");
}

std::optional<Error> explain_lookalike(Bytes start) {
    const std::string_view text = text_of(start);
    switch (packing_of(start)) {
        case Packing::tile_cache:
            return Error{
                "this is a tile cache (TSET), which holds compressed height layers and no polygons. The "
                "vicinity "
                "command opens it. For the library, build its tiles and save the dtNavMesh as an MSET"};
        case Packing::eqemu:
            return Error{"this is EQEmu's compressed set, which only the vicinity command opens"};
        case Packing::gzip: return Error{"this is a gzip archive. Unpack it first"};
        case Packing::none: break;
    }
    if (is_lfs_pointer(start)) {
        return Error{"this is a Git LFS pointer, not the file that it stands for. Run `git lfs pull`"};
    }
    if (is_flax_asset(start)) {
        return Error{
            "this is an asset of Flax Engine with no navmesh tile in it, or a cooked one. The editor keeps a "
            "scene's navmeshes in Content/SceneData"};
    }
    if (is_text(text) && text.find('{') < 8 && text.find("\"origin\"") != std::string_view::npos &&
        text.find("\"tileWidth\"") != std::string_view::npos) {
        return Error{
            "this is navcat's JSON, whose structures are its own and not Detour's. Bake the level with "
            "Recast, or with npm's recast-navigation, and save that"};
    }
    if (is_obj(text)) {
        return Error{
            "this is a Wavefront OBJ: level geometry, not a navmesh. Bake it with Recast, in RecastDemo "
            "for one, and save the result"};
    }
    if (find_magic(start, unreal_package_magic)) {
        return Error{
            "this is an Unreal Engine package, whose navmesh has a layout of its own. Export the level's "
            "geometry and bake it with stock Recast"};
    }
    if (text.starts_with("PK\x03\x04"sv)) {
        const auto has = [text](std::string_view name) { return text.find(name) != std::string_view::npos; };
        if (!has("meta.json") && !has("graph0")) return Error{"this is a zip archive. Unpack it first"};
        return Error{
            "this is a zip of Unity's A* Pathfinding Project, whose graphs are not Detour's. recast4j's "
            "UnityAStarPathfindingImporter converts it"};
    }
    return std::nullopt;
}

Error not_a_navmesh(Bytes start) {
    if (start.empty()) return {"the file is empty"};
    if (auto explanation = explain_lookalike(start)) return *explanation;
    std::string first_bytes;
    for (const std::byte byte : start.first(std::min(start.size(), sizeof(tile_magic)))) {
        first_bytes += ' ' + to_text(Hex{static_cast<std::uint64_t>(byte)});
    }
    return refusal("not a navmesh: it starts with", first_bytes,
                   ", not with the magic DNAV, MSET or MMAP, and is not the 28 bytes of a .mmap's params");
}

}  // namespace vicinity::io::detail

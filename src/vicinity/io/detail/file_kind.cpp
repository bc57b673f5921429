#include "vicinity/io/detail/file_kind.hpp"

#include <string_view>

#include "vicinity/io/detail/layouts.hpp"
#include "vicinity/io/detail/message.hpp"
#include "vicinity/io/detail/server_files.hpp"

namespace vicinity::io::detail {
namespace {

using namespace std::string_view_literals;

constexpr std::uint32_t unreal_package_magic = 0x9e2a83c1;

bool is_text(std::string_view start) {
    return start.find('\0') == std::string_view::npos;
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
    if (find_magic(start, set_magic)) return FileKind::set;
    if (is_mmap(start, file_size)) return FileKind::mmap;
    if (find_magic(start, server_magic)) return FileKind::mmtile;
    return FileKind::other;
}

bool is_lfs_pointer(Bytes start) {
    return std::string_view(reinterpret_cast<const char*>(start.data()), start.size())
        .starts_with("version https://git-lfs");
}

std::optional<Error> explain_lookalike(Bytes start) {
    const std::string_view text(reinterpret_cast<const char*>(start.data()), start.size());
    if (find_magic(start, tile_cache_magic) && !is_text(text)) {
        return Error{
            "this is a tile cache (TSET), which holds compressed height layers and no polygons. Load it "
            "in the program that made it, build its tiles, and save the dtNavMesh as an MSET"};
    }
    if (is_lfs_pointer(start)) {
        return Error{"this is a Git LFS pointer, not the file that it stands for. Run `git lfs pull`"};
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
    if (text.starts_with("\x1f\x8b\x08"sv) || text.starts_with("PK\x03\x04"sv)) {
        return Error{"this is a gzip or zip archive. Unpack it first"};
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

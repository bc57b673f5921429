#include <utility>

#include "cli/commands.hpp"
#include "harness/subjects/loaded_level.hpp"
#include "vicinity/io/detail/level_builder.hpp"

namespace vicinity::cli {
namespace {

template <class T>
T unwrap(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().message);
    return std::move(*result);
}

void split_refs(io::Level& level, const RefLayout& split) {
    const RefLayout stored = std::exchange(level.options.refs, split);
    const auto refuse = [&](const Error& why) {
        throw std::runtime_error(level.name + ": with --refs, " + why.message);
    };
    if (const auto fault = validate(level.options)) refuse(*fault);
    io::detail::Occupancy occupancy(level.options);
    for (auto& [tile, ref] : level.tiles) {
        const auto fields = io::detail::RefFields::of(ref, stored);
        if (fields.salt >> split.salt_bits != 0 || fields.slot >> split.tile_bits != 0)
            refuse({fmt::format("the stored salt {} and slot {} do not fit", fields.salt, fields.slot)});
        ref = fields.joined(split);
        if (const auto fault = occupancy.claim(tile, ref)) refuse(*fault);
    }
}

std::vector<std::filesystem::path> files_in(const Arguments& arguments) {
    return unwrap(io::detail::list_levels(arguments.mesh, {can_unpack}));
}

io::Level read(const std::filesystem::path& file, const Arguments& arguments) {
    io::Level level = [&] {
        const Progress progress("reading " + printable(file.filename().string()));
        return unwrap(io::detail::read_level(file, {can_unpack, unpack, std::cref(progress)}));
    }();
    if (arguments.refs) split_refs(level, *arguments.refs);
    level.options.tolerance = arguments.tolerance.value_or(level.options.tolerance);
    for (const Error& error : level.skipped) complain(error.message);
    return level;
}

}  // namespace

Visited for_each_level(const Arguments& arguments, const std::function<void(const io::Level&)>& visit) {
    const std::vector<std::filesystem::path> files = files_in(arguments);
    Visited visited{std::filesystem::is_directory(arguments.mesh)};
    for (const std::filesystem::path& file : files) {
        try {
            const io::Level level = read(file, arguments);
            for (const Error& error : level.skipped) visited.errors.push_back(error.message);
            visit(level);
        } catch (const std::runtime_error& error) {
            if (!visited.is_folder) throw;
            complain(visited.errors.emplace_back(error.what()));
        }
    }
    return visited;
}

io::Level open_level(const Arguments& arguments) {
    const std::vector<std::filesystem::path> files = files_in(arguments);
    if (files.size() > 1) {
        throw std::runtime_error(fmt::format("{}: the folder holds {} navmeshes; name one, such as {}",
                                             arguments.mesh.string(), files.size(), files[0].string()));
    }
    return read(files[0], arguments);
}

Mesh mesh_of(const io::Level& level) {
    const Progress progress("linking " + printable(std::filesystem::path(level.name).filename().string()));
    return subjects::mesh_of(level, std::cref(progress));
}

std::string describe_refs(const io::Level& level) {
    const RefLayout& refs = level.options.refs;
    const bool is_servers = level.format.starts_with("mm") && refs == RefLayout{};
    return fmt::format("{} bits: {} salt, {} tile, {} polygon{}", refs.width(), refs.salt_bits,
                       refs.tile_bits, refs.polygon_bits,
                       is_servers ? ". For TrinityCore's and MaNGOS's, add --refs 12/21/31" : "");
}

}  // namespace vicinity::cli

#include "vicinity/cli/levels.hpp"

#include <fmt/core.h>

#include "vicinity/cli/output.hpp"
#include "vicinity/io/build_mesh.hpp"

namespace vicinity::cli {
namespace {

template <class T>
T unwrap(Result<T> result) {
    if (!result) throw std::runtime_error(result.error().message);
    return std::move(*result);
}

io::Level read(const std::filesystem::path& file, const Arguments& arguments) {
    io::Level level = unwrap(io::read_level(file));
    level.options.tolerance = arguments.tolerance.value_or(level.options.tolerance);
    for (const Error& error : level.skipped) complain(error.message);
    return level;
}

}  // namespace

Visited for_each_level(const Arguments& arguments, const std::function<void(const io::Level&)>& visit) {
    const std::vector<std::filesystem::path> files = unwrap(io::list_levels(arguments.mesh));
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
    const std::vector<std::filesystem::path> files = unwrap(io::list_levels(arguments.mesh));
    if (files.size() > 1) {
        throw std::runtime_error(fmt::format("{}: the folder holds {} navmeshes; name one, such as {}",
                                             arguments.mesh.string(), files.size(), files[0].string()));
    }
    return read(files[0], arguments);
}

Mesh mesh_of(const io::Level& level) {
    Result<Mesh> mesh = io::build_mesh(level);
    if (!mesh) throw std::runtime_error(level.name + ": " + mesh.error().message);
    return std::move(*mesh);
}

std::size_t polygon_count(const io::Level& level) {
    std::size_t count = 0;
    for (const io::StoredTile& stored : level.tiles) count += stored.tile.polygons.size();
    return count;
}

}  // namespace vicinity::cli

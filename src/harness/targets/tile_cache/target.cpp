#include "harness/check/cases.hpp"
#include "harness/subjects/loaded_level.hpp"
#include "harness/targets/tile_cache/generate.hpp"
#include "vicinity/io/build_mesh.hpp"

namespace vicinity::tile_cache {
namespace {

using namespace check;

std::string valid_input(std::mt19937_64& random) {
    const std::string blank(2 + random() % 40, '.');
    std::vector<CellRows> layers(1 + random() % 2, CellRows(2 + random() % 12, blank));
    const auto roughness = 1 + random() % 30;
    for (CellRows& rows : layers) {
        for (std::string& row : rows)
            for (char& cell : row) cell = random() % roughness == 0 ? "....0369"[random() % 8] : '0';
    }
    return tile_cache_file(layers);
}

void check_case(const model::Body& body, Run& /*run*/) {
    // A copy of the exact size, so that a sanitizer sees a read past the end.
    const auto view = std::as_bytes(std::span(std::get<model::BytesCase>(body).bytes));
    const Result<io::Level> level = subjects::build_tile_cache(std::vector(view.begin(), view.end()));
    if (!level)
        return require(!level.error().message.empty(), "cache-message", "a reason for the refusal", "none");
    const Result<Mesh> mesh = io::build_mesh(*level);
    require(static_cast<bool>(mesh), "cache-links", "a mesh takes every tile that was built",
            mesh.error().message);
}

}  // namespace

Checks checks() {
    return {.kind = model::BytesCase{}, .valid_input = valid_input, .check = check_case};
}

}  // namespace vicinity::tile_cache

// Pinned digests of answers on the sample levels. Every compiler and every port must give these.

#include <gtest/gtest.h>

#include "tests/core/samples.hpp"
#include "vicinity/core/classic.hpp"
#include "vicinity/core/detail/floats.hpp"
#include "vicinity/core/query.hpp"
#include "vicinity/io/build_mesh.hpp"

namespace vicinity {
namespace {

using samples::must;
using Refs = std::vector<PolyRef>;

/// FNV-1a over words.
struct Digest {
    std::uint64_t value = 0xcbf29ce484222325;

    void add(std::uint64_t word) { value = (value ^ word) * 0x100000001b3; }
    void add(const Vec3& point) {
        for (const float part : {point.x, point.y, point.z}) add(detail::bits_as<std::uint32_t>(part));
    }
    void add(Neighbourhood found, const Refs& refs, const Refs& parents) {
        add(found.count << 8 | static_cast<std::uint8_t>(found.status));
        for (std::size_t i = 0; i < found.count; ++i) {
            add(static_cast<std::uint64_t>(refs[i]));
            add(static_cast<std::uint64_t>(parents[i]));
        }
    }
};

TEST(Samples, GiveTheSameBitsFromEveryCompilerAndRelease) {
    Digest corrected;
    Digest stock;
    Digest portals;
    Scratch scratch;
    for (const char* name : samples::names) {
        const Mesh mesh = must(io::build_mesh(samples::read(name)));
        const auto add_polygon = [&](PolyRef start) {
            for (const Link& link : mesh.links(start)) {
                portals.add(link.portal.left);
                portals.add(link.portal.right);
            }
            const Vec3 centre = mesh.polygon(start).value().corners[0];
            for (const auto& [radius, room] : {std::pair{0.0F, 16U}, {7.2F, 16U}, {30.0F, 1024U}}) {
                Refs refs(room);
                Refs parents(room);
                corrected.add(
                    find_local_neighbourhood(mesh, start, centre, radius, Filter{}, scratch, refs, parents),
                    refs, parents);
                stock.add(classic::find_local_neighbourhood(mesh, start, centre, radius, {}, refs, parents),
                          refs, parents);
            }
        };
        for (const TileRef tile : mesh.tiles()) {
            for (std::size_t i = 0; i < mesh.polygon_count(tile); ++i) add_polygon(mesh.polygon_ref(tile, i));
        }
    }
    EXPECT_EQ(corrected.value, 16462731088170348903U);
    EXPECT_EQ(stock.value, 3919000711427490776U);
    EXPECT_EQ(portals.value, 6168752351474611257U);
}

}  // namespace
}  // namespace vicinity

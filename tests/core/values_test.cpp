#include <gtest/gtest.h>

#include "vicinity/core/ref.hpp"
#include "vicinity/core/tile.hpp"

namespace vicinity::values_test {
namespace {

/// Each member in turn is changed, and must make the two unequal.
template <class T, class... Change>
void expect_each_to_matter(const T& original, Change... changes) {
    EXPECT_TRUE(original == T(original));
    int index = 0;
    const auto expect_unequal = [&](auto change) {
        T changed = original;
        if constexpr (requires { (changed.*change).emplace_back(); }) {
            (changed.*change).emplace_back();
        } else {
            *reinterpret_cast<unsigned char*>(&(changed.*change)) ^= 1;
        }
        EXPECT_FALSE(original == changed) << "member " << index;
        ++index;
    };
    (expect_unequal(changes), ...);
}

// The tests of the file formats rest on these.
TEST(Values, AreEqualOnlyInEveryMember) {
    using P = Tile::Polygon;
    using C = Tile::Connection;
    using D = Tile::DetailMesh;
    expect_each_to_matter(Vec3{}, &Vec3::x, &Vec3::y, &Vec3::z);
    expect_each_to_matter(RefLayout{}, &RefLayout::salt_bits, &RefLayout::tile_bits,
                          &RefLayout::polygon_bits);
    expect_each_to_matter(P{}, &P::vertices, &P::neighbours, &P::flags, &P::corner_count, &P::area,
                          &P::off_mesh);
    expect_each_to_matter(C{}, &C::start, &C::end, &C::radius, &C::polygon, &C::two_way, &C::side,
                          &C::user_id);
    expect_each_to_matter(D{}, &D::first_vertex, &D::first_triangle, &D::vertex_count, &D::triangle_count);
    expect_each_to_matter(Tile::DetailTriangle{}, &Tile::DetailTriangle::vertices,
                          &Tile::DetailTriangle::edge_flags);
    expect_each_to_matter(Tile::BvNode{}, &Tile::BvNode::min, &Tile::BvNode::max, &Tile::BvNode::index);
    expect_each_to_matter(Tile{}, &Tile::x, &Tile::y, &Tile::layer, &Tile::walkable_climb, &Tile::vertices,
                          &Tile::polygons, &Tile::connections, &Tile::detail_meshes, &Tile::detail_vertices,
                          &Tile::detail_triangles, &Tile::bv_nodes, &Tile::bv_quant_factor, &Tile::bounds_min,
                          &Tile::bounds_max, &Tile::walkable_height, &Tile::walkable_radius, &Tile::user_id,
                          &Tile::max_link_count);
}

}  // namespace
}  // namespace vicinity::values_test

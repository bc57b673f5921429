#pragma once

#include "cli/audit/blocks.hpp"
#include "cli/report/audit_report.hpp"

// What is odd or wrong about the mesh itself.
namespace vicinity::audit {

/// Between a border edge of a block's own tiles and one that it faces.
struct BorderFlaw {
    model::Ref polygon;
    model::Point place;
    double length;
};

/// Edges that would be linked, were they not this far apart.
std::vector<BorderFlaw> find_seam_gaps(const LoadedBlock& block);

/// Linked edges that are this far apart in height at an end of their opening, which is over the climb.
std::vector<BorderFlaw> find_steep_links(const LoadedBlock& block);

struct LooseEnd {
    model::Point place;
    std::string reason;  ///< such as "its start is 2 above the ground"
    std::string_view remedy;
};

/// Of an off-mesh connection that has not landed at both ends: the first that has not, and why.
LooseEnd find_loose_end(const LoadedBlock& block, const model::Node& connection);

/// Gathers them, block by block.
class Flaws {
public:
    /// In the order in which they are listed.
    enum class Kind : std::uint8_t {
        unsafe_for_detour,
        outside_cell,
        seam_gap,
        links_exhausted,
        steep_link,
        concave_polygon,
        empty_polygon,
        repeated_corner,
        one_way_link,
        missing_link,
        false_link,
        loose_connection,
    };

    void look_in(const LoadedBlock& block);
    std::vector<report::Flaw> finish();

private:
    struct Found {
        model::Ref polygon;  ///< the file's
        model::Point place;
        std::string detail;
        std::string_view remedy;
    };

    void add(Kind kind, const LoadedBlock& block, model::Ref polygon, model::Point place,
             std::string detail = {}, std::string_view remedy = {});
    void look_at_tile(const LoadedBlock& block, std::size_t index);
    void look_at_polygon(const LoadedBlock& block, const model::Node& node);
    void look_at_links(const LoadedBlock& block);

    std::map<Kind, std::vector<Found>> found_;
};

}  // namespace vicinity::audit

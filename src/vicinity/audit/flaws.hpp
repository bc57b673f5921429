#pragma once

#include <map>
#include <vector>

#include "vicinity/audit/blocks.hpp"
#include "vicinity/model/audit_report.hpp"

namespace vicinity::audit {

/// Gathers what is odd or wrong about the mesh itself, block by block.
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
    std::vector<model::Flaw> finish();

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

#include "harness/check/stock.hpp"
#include "harness/targets/nearest/nearest.hpp"

namespace vicinity::nearest {
namespace {

using namespace check;
using namespace model::shapes;
using oracle::box_of_leaf;
using oracle::Leave;
using oracle::Rule;
using oracle::Space;

constexpr std::string_view test_the_point =
    "Refuse a nearest point that lies outside the box, and a ref that is listed twice.";

constexpr Cause bounds_without_detail{
    "bounds-without-detail",
    "A tile with no BV tree, or with one from an old builder, bounds a polygon by its corners. Its hills and "
    "hollows are not found.",
    "Bake again with a current Detour and buildBvTree set, or ask with taller extents."};
constexpr Cause spare_node{"spare-node",
                           "The builder leaves a last node of zeros in the BV tree, which reads as polygon 0 "
                           "at the tile's low corner.",
                           test_the_point};
constexpr Cause clamped_box{"clamped-box",
                            "A box that misses a tile's bounds is moved onto them, so it finds the polygons "
                            "there however far off they are.",
                            test_the_point};
constexpr Cause lost_layer{"lost-layer", "Only the newest 32 layers of a cell are looked at.",
                           "Bake with smaller tiles, so that fewer layers share a cell."};
constexpr Cause tree_overflow{
    "tree-overflow", "A tile is over 65,535 steps of its BV tree tall or wide, and the box wraps round.",
    "Bake with smaller tiles, or with bounds that fit the ground."};
constexpr Cause outside_cell{
    "outside-cell",
    "A polygon lies outside the cell of its tile, and only the cells that the box meets are looked at.",
    "Give the mesh the origin and the tile size that its tiles were baked with."};
constexpr Cause old_closest_point{"old-closest-point",
                                  "Before upstream's 54bb0943, the closest point beside a polygon or on its "
                                  "rim ignores the detail mesh, or keeps the centre's height.",
                                  cured_by_updating};
constexpr Cause first_128{
    "first-128",
    "Before upstream's fc5df2c6, the nearest polygon is the nearest of the first 128 in the box.",
    cured_by_updating};

/// Stock's reasons to miss a polygon, to add one, or to misplace its rim.
class Blindness {
public:
    explicit Blindness(const Wrong& wrong) : wrong_(wrong) {}

    const Cause* of(Leave leave, const Node& node) const {
        // The cure has none of the others.
        if (!wrong_.runner.world.traits().stock_queries())
            return leave == Leave::to_miss_it && !meets_cell(linker_.placed(node.ref).tile) ? &outside_cell
                                                                                            : nullptr;
        if (leave == Leave::to_misplace_its_rim) {
            if (wrong_.era() != subjects::Era::current)
                return is_on_outline(wrong_.question) ? nullptr : &old_closest_point;
            return !is_on_outline(wrong_.question) && !node.off_mesh && lacks_flags(linker_.polygon(node.ref))
                       ? &unflagged_rim
                       : nullptr;
        }
        const oracle::PlacedTile& placed = linker_.placed(node.ref);
        const std::optional<model::Tree>& tree = placed.tile.tree;
        const model::Polygon& polygon = linker_.polygon(node.ref);
        if (leave == Leave::to_miss_it && !meets_cell(placed.tile)) return &outside_cell;
        if (tree && overflows(*tree)) return &tree_overflow;
        if (leave == Leave::to_add_it) {
            if (!tree) return nullptr;
            const Space moved = clamped(*tree).grown(rounding_);
            if (node.ref == placed.ref && tree->has_spare_node && box_of_leaf(*tree, {}, 2).meets(moved))
                return &spare_node;
            return !Space::of(bounds_of(*tree)).meets(box_) && box_of_leaf(*tree, polygon, 3).meets(moved)
                       ? &clamped_box
                       : nullptr;
        }
        if (linker_.newer_in_cell(placed) >= 32) return &lost_layer;
        const Space shrunk = box_.grown(-rounding_);
        if (!(tree ? box_of_leaf(*tree, polygon, 0) : Space::of(oracle::Box(polygon.corners)))
                 .meets(shrunk) &&
            !is_leaf_whole(tree, polygon))
            return &bounds_without_detail;
        const bool is_of_nearest =
            wrong_.era() == subjects::Era::until_2016 && !wrong_.question.options[model::list];
        return is_of_nearest && wrong_.ground()
                                        .kept<oracle::BoxIndex>(wrong_.ground())
                                        .meeting(box_.grown(tree ? 4 / tree->steps_per_unit : rounding_))
                                        .size() >= 128
                   ? &first_128
                   : nullptr;
    }

private:
    static oracle::Box bounds_of(const model::Tree& tree) {
        return oracle::Box(std::array{tree.low, tree.high});
    }

    static bool lacks_flags(const model::Polygon& polygon) {
        return !polygon.rim_flags.empty() &&
               !std::ranges::equal(oracle::true_rim_flags(polygon), polygon.rim_flags,
                                   [](int due, int given) { return (due & ~given) == 0; });
    }

    /// A leaf's greatest is rounded down.
    static bool is_leaf_whole(const std::optional<model::Tree>& tree, const model::Polygon& polygon) {
        if (!tree) return false;
        const Space box = oracle::box_of(polygon);
        const Space leaf = box_of_leaf(*tree, polygon, 0).grown(rounding_of(box));
        return std::ranges::all_of(std::array{0, 1, 2}, [&](int i) {
            return leaf.low[i] <= box.low[i] && leaf.high[i] + 1 / tree->steps_per_unit >= box.high[i];
        });
    }

    Space clamped(const model::Tree& tree) const {
        const Space bounds = Space::of(bounds_of(tree));
        Space moved = box_;
        for (std::size_t axis = 0; axis < 3; ++axis)
            for (double* end : {&moved.low[axis], &moved.high[axis]})
                *end = std::clamp(*end, bounds.low[axis], bounds.high[axis]);
        return moved;
    }

    bool overflows(const model::Tree& tree) const {
        const Space from_low = box_of_leaf(tree, {}, 65533);
        const Space moved = clamped(tree).grown(rounding_);
        return std::ranges::any_of(std::array{0, 1, 2},
                                   [&](int axis) { return moved.high[axis] > from_low.high[axis]; });
    }

    bool meets_cell(const model::Tile& tile) const {
        const MeshOptions& grid = wrong_.runner.world.options();
        const double x = grid.origin.x + double{grid.tile_width} * tile.x;
        const double z = grid.origin.z + double{grid.tile_depth} * tile.y;
        const Space cell{{x, box_.low[1], z}, {x + grid.tile_width, box_.high[1], z + grid.tile_depth}};
        const double margin =
            rounding_ + 4 * oracle::float_step(std::max(std::abs(grid.origin.x), std::abs(grid.origin.z)));
        return std::ranges::all_of(std::array{0, 2}, [&](int i) {
            return box_.low[i] + margin < cell.high[i] && box_.high[i] - margin > cell.low[i];
        });
    }

    const Wrong& wrong_;
    const oracle::Linker& linker_ = *wrong_.runner.links->linker;
    const Space box_ = oracle::box_of(wrong_.question);
    const double rounding_ = rounding_of(box_);
};

/// With all of stock's reasons allowed, the answer must be right. The cause is one that it cannot do without.
const Cause* stock_cause(const Wrong& wrong) {
    const Blindness blindness(wrong);
    std::vector<const Cause*> met;
    const auto rule_without = [&](const Cause* refused) {
        const oracle::Inquiry inquiry = wrong.era() == subjects::Era::until_2016
                                            ? wrong.inquiry_without({Rule::just_full})
                                            : wrong.inquiry_without({});
        return rule_on_nearest(inquiry, [&](Leave leave, const Node& node) {
            const Cause* const cause = blindness.of(leave, node);
            if (cause != nullptr && refused == nullptr && std::ranges::count(met, cause) == 0)
                met.push_back(cause);
            return cause != nullptr && cause != refused;
        });
    };
    if (const oracle::Broken left = rule_without(nullptr).violation)
        return left->rule == Rule::height && wrong.runner.world.traits().stock_queries()
                   ? cause_of_height(wrong, *wrong.ground().graph().find(*wrong.answer.polygon), *left)
                   : nullptr;
    if (wrong.ruling.violation->rule == Rule::just_full && wrong.era() == subjects::Era::until_2016)
        return &just_full;
    const auto needed = std::ranges::find_if(
        met, [&](const Cause* cause) { return rule_without(cause).violation.has_value(); });
    const Cause* const cause = needed != met.end() ? *needed : met.empty() ? nullptr : met.back();
    // A case that is cut out of a level must keep the other layers.
    for (const Node& node : wrong.ground().graph().nodes) {
        const oracle::Linker& linker = *wrong.runner.links->linker;
        if (cause != &lost_layer || wrong.involved.size() > 200) break;
        const model::Tile& tile = linker.placed(node.ref).tile;
        const model::Tile& lost = linker.placed(wrong.involved[0]).tile;
        if (linker.placed(node.ref).ref == node.ref && tile.x == lost.x && tile.y == lost.y)
            wrong.involved.push_back(node.ref);
    }
    return cause;
}

std::string_view method_of(const Judgement& judged) {
    const Question& question = judged.question;
    if (question.options[model::list]) return "queryPolygons";
    if (!question.options[model::closest]) return "findNearestPoly";
    return is_on_outline(question) ? "closestPointOnPolyBoundary" : "closestPointOnPoly";
}

Question in_the_box(Question question) {
    question.options[model::closest].reset();
    return question;
}

Question with_room(Question question) {
    question.max_results = model::unlimited;
    return question;
}

std::vector<model::Body> fixed_cases() {
    const auto finding = [](const std::vector<model::Tile>& tiles, model::Point centre, float reach = 1) {
        return asking(tiles, {.centre = centre, .extents = {reach, reach, reach}});
    };
    const model::Tile square = grid(1, 1, {}, 8);
    model::Tile hill = square;
    hill.polygons[0].detail_points = {{4, 5, 4}};
    hill.polygons[0].detail_triangles = {{0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}};
    model::Tile unflagged = hill;
    unflagged.polygons[0].rim_flags.resize(4);
    model::Tile in_corner = grid(1, 1, {6, 0, 6}, 2);
    in_corner.tree = {{}, {8, 0, 8}, 4, true};
    in_corner.polygons[0].leaf = {24, 0, 24, 32, 0, 32};
    model::Tile tall = square;
    tall.tree = {{0, -17000, 0}, {8, 1, 8}, 4};
    tall.polygons[0].leaf = {0, 0xffff, 0, 32, 0xffff, 32};
    std::vector<model::Tile> layers;
    layers.reserve(33);
    for (int layer = 0; layer < 33; ++layer)
        layers.push_back(placed(grid(1, 1, {0, 5.0F * static_cast<float>(layer), 0}, 8), 0, 0, layer));
    std::vector<model::Body> cases{finding({hill}, {4, 5, 4}),
                                   finding({unflagged}, {8.5F, 0, 4}),
                                   finding({in_corner}, {}),
                                   finding({in_corner}, {7, 50, 7}),
                                   finding({tall}, {4, 0, 4}),
                                   finding(layers, {4, 0, 4}),
                                   finding({placed(square, 2, 0)}, {4, 0, 4}),
                                   finding({grid(16, 16, {}, 0.5F)}, {7.8F, 0, 7.8F}, 8)};
    layers.pop_back();
    cases.emplace_back(finding(layers, {4, 0, 4}));
    return cases;
}

constexpr std::array<std::string_view, 4> functions{"findNearestPoly", "queryPolygons", "closestPointOnPoly",
                                                    "closestPointOnPolyBoundary"};

constexpr Query query{.method = "findNearestPoly",
                      .symptom = "A character cannot move at all, or is put on another floor.",
                      .asked_for = "the nearest polygon, and all in a box",
                      .arguments = {.centre = true,
                                    .filter = true,
                                    .max_results = true,
                                    .options = model::nearest_options,
                                    .extents = true},
                      .gives = {.position = true, .polygon = true},
                      .generate = generate_question,
                      .oracle = [](const oracle::Inquiry& inquiry) { return rule_on_nearest(inquiry); },
                      .stock_cause = stock_cause,
                      .stock_cause_of_failure = cause_of_crash_on_rim,
                      .searching = Searching{.method_of = method_of,
                                             .plainest = with_room,
                                             .probes = choose_probes,
                                             .vary =
                                                 [](Question& question, unsigned variety) {
                                                     if (variety == 1) question.options[model::list] = {0};
                                                 },
                                             .instead = in_the_box,
                                             .cure_shares_a_cause = true}};

}  // namespace

Checks checks() {
    return {.query = &query,
            .causes = {&bounds_without_detail, &spare_node, &clamped_box, &lost_layer, &tree_overflow,
                       &outside_cell, &unflagged_rim, &old_closest_point, &first_128},
            .fixed_cases = fixed_cases,
            .functions = functions};
}

}  // namespace vicinity::nearest

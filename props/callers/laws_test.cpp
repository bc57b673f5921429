// What Detour's callers rely on. Each law is counted for stock too, and only the cure must keep it.

#include <DetourPathCorridor.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "harness/oracle/geometry.hpp"
#include "harness/oracle/plane.hpp"
#include "props/callers/differences.hpp"

namespace vicinity::callers::laws_test {
namespace {

using oracle::spot_of;

Point toward(const Point& from, const Point& to, double share) {
    const auto mix = [share](double a, double b) { return static_cast<float>(std::lerp(a, b, share)); };
    return {mix(from.x, to.x), mix(from.y, to.y), mix(from.z, to.z)};
}

/// How far the start is moved onto its polygon. None if it is outside, and stays there.
std::optional<double> move_of_start(const Question& asked, const Site& site) {
    const model::Node& start = *site.graph().find(asked.start);
    const double outside = oracle::distance(spot_of(asked.centre), start);
    return outside <= std::max(tolerance_at(asked), 4 * oracle::float_step_at(start)) ? std::optional(outside)
                                                                                      : std::nullopt;
}

/// Counts a breach of a law by this side's answer to the call.
void breach(Tally& tally, Site& site, Side side, const std::string& what, const Call& call) {
    if (side == stock) return tally.count(stock, what);
    const Both both = make_both(call, site);
    if (site.is_malformed(polygons_of(call, both)))
        return tally.count(cured, what + ", on polygons that no baker makes");
    tally.fail(what, site, text_of(call, both));
}

TEST(Callers, ARayHitsOnTheWallThatItNames) {
    on_every_site(1000, [](Site& site, Tally& tally) {
        const Call call{"ray", site.ask()};
        const Question& asked = call.question;
        for (const Side side : sides) {
            tally.count(side, "rays");
            // A controller reads only t. The other form names the wall.
            Outputs hit = make(call, site, side);
            if (hit.empty()) {
                breach(tally, site, side, "never return", call);
                continue;
            }
            const double t =
                make({"ray", asked, 0, {"normal", "refs", "count"}, true}, site, side).at("t")[0];
            if (t > 1) continue;
            const oracle::Spot stop = spot_of(toward(asked.centre, asked.end, t));
            if (t == 0 && !hit.contains("edge")) {
                tally.count(side, "never enter their polygon");
                continue;
            }
            const model::Node& last = *site.graph().find(static_cast<model::Ref>(hit.at("refs").back()));
            const auto edge = static_cast<std::uint8_t>(hit.at("edge")[0]);
            if (oracle::distance(stop, last, {edge}) >
                site.noticeable(asked) + move_of_start(asked, site).value_or(0))
                breach(tally, site, side, "hit off their wall", call);
        }
    });
}

TEST(Callers, TheDistanceToAWallIsThatToThePositionReturned) {
    on_every_site(1000, [](Site& site, Tally& tally) {
        const Call call{"distance", site.ask()};
        const Question& asked = call.question;
        for (const Side side : sides) {
            tally.count(side, "distances");
            const Outputs wall = make(call, site, side);
            const double due =
                wall.contains("position") ? apart(asked.centre, point_in(wall.at("position"))) : asked.radius;
            const double excess = wall.at("distance")[0] - due;
            const std::optional<double> moved = move_of_start(asked, site);
            if (std::abs(excess) <= site.noticeable(asked) + moved.value_or(0)) continue;
            // From on the mesh, a wall of another floor is as far as the way to it. The oracle judges those.
            if (side == cured && moved && excess > 0 &&
                Site::is_right(site.verdict(cured, "distance", asked))) {
                tally.count(cured, "are that of the way to another floor's wall");
            } else {
                breach(tally, site, side, "are not that to the position", call);
            }
        }
    });
}

void expect_as_near_as_stock(Site& site, Tally& tally, const Call& move) {
    const Question& asked = move.question;
    const auto stops_short = [&](const Both& both, Side side) {
        const auto left = [&](const Outputs& outputs) {
            return apart(point_in(outputs.at("position")), asked.end);
        };
        return left(both[side]) > left(both[1 - side]) + site.noticeable(asked);
    };
    const Both both = make_both(move, site);
    for (const Side side : sides) tally.count(side, "moves");
    if (stops_short(both, stock)) tally.count(stock, "stop short of the other's");
    if (!stops_short(both, cured)) return;

    // Stock may get nearer over ground that is not there, or by staying off the mesh.
    const Call roomy{"move", asked};
    const Both whole = make_both(roomy, site);
    std::string why = stops_short(whole, cured) ? explain(whole, roomy, site) : "";
    // The oracle names only one fault of a move that has both.
    if ((why == "move-cut-short" || why == "lost-step") && count_of(whole[stock]) > 0 &&
        crosses_part_open_edge(whole[stock].at("refs"), site))
        why = "part-open-edge";
    if (why == "part-open-edge" || why == "false-link" || why == close_call ||
        (why == "lost-step" && count_of(whole[stock]) == 0)) {
        tally.count(stock, "get nearer by " + why);
    } else {
        breach(tally, site, cured, "stop short of the other's", move);
    }
}

TEST(Callers, AMoveToAGoalAboveOrBelowGetsAsNearAsStocks) {
    on_every_site(1000, [](Site& site, Tally& tally) {
        Question asked = site.ask();
        asked.end.y = asked.centre.y + site.metre * site.between(-15, 15);
        expect_as_near_as_stock(site, tally, {"move", asked});
    });
}

TEST(Callers, AShortListDoesNotShortenAMove) {
    on_every_site(1000, [](Site& site, Tally& tally) {
        expect_as_near_as_stock(site, tally, {"move", site.ask(), 3});
    });
}

Point position_of(const dtPathCorridor& corridor) {
    return {corridor.getPos()[0], corridor.getPos()[1], corridor.getPos()[2]};
}

TEST(Callers, ACorridorsFirstPolygonHoldsItsPositionWhereverItDoesWithStock) {
    on_every_site(2000, [](Site& site, Tally& tally) {
        Question asked = site.ask();
        const double length = apart(asked.centre, asked.end);
        if (length > site.metre && site.below(2) == 0)
            asked.end =
                toward(asked.centre, {asked.end.x, asked.centre.y, asked.end.z}, 30 * site.metre / length);
        const dtQueryFilter filter = filter_of(asked);
        std::array<bool, 2> holds{};
        for (const Side side : sides) {
            tally.count(side, "moves");
            dtPathCorridor corridor;
            corridor.init(ample);
            corridor.reset(start_of(asked), xyz(asked.centre));
            corridor.movePosition(xyz(asked.end), &site.query(side), &filter);
            const model::Node& first = *site.graph().find(corridor.getFirstPoly());
            holds[side] = oracle::distance(spot_of(position_of(corridor)), first) <= site.noticeable(asked);
            if (!holds[side]) tally.count(side, "end outside the first polygon");
        }
        if (!holds[stock] || holds[cured]) return;
        if (count_of(make({"move", asked}, site, stock)) > 16) {
            tally.count(stock, "end near it by chance, though their list is cut short");
        } else if (site.is_mended(polygons_of({"move", asked}, make_both({"move", asked}, site)))) {
            tally.count(stock, "end in it, on other links than the cure has");
        } else {
            breach(tally, site, cured, "end outside it, where stock's do not", {"move", asked, 16});
        }
    });
}

/// How Detour's corridor has stopped a follower, if it has. docs/callers.md tells of each way.
std::string fault_of(const dtPathCorridor& corridor, const Question& asked, const Point& before, double step,
                     Site& site) {
    const std::span path(corridor.getPath(), corridor.getPathCount());
    const Point at = position_of(corridor);
    std::array<Point, 4> points;
    int count = 0;
    site.query(cured).findStraightPath(xyz(at), corridor.getTarget(), path.data(), corridor.getPathCount(),
                                       xyz(points[0]), nullptr, nullptr, &count, 4);
    if (count > 0 && std::ranges::all_of(std::span(points).first(count),
                                         [&](const Point& point) { return apart(point, at) <= 0.01; }))
        return ": all corners are pruned";

    const model::Node& first = *site.graph().find(path[0]);
    const oracle::Spot midstep = spot_of(toward(before, at, 0.5));
    std::set<int> sides_crossed;
    for (std::size_t i = 1; i < path.size(); ++i) {
        const model::Node& from = *site.graph().find(path[i - 1]);
        const model::Node& to = *site.graph().find(path[i]);
        const model::Link* const link = from.first_link(to.ref);
        if (link == nullptr) return ": a one-way link is reversed";
        if (to.ref == asked.start && !asked.passes(to.flags))
            return ": the corridor leads back through a closed start";
        const bool lies_over =
            oracle::overlaps(first.corners, to.corners, 0.01F) &&
            std::min(oracle::distance(spot_of(at), to), oracle::distance(spot_of(before), to)) <= step;
        const bool lies_against =
            site.is_generated() && first.first_link(to.ref) == nullptr &&
            std::max(oracle::distance(midstep, first), oracle::distance(midstep, to)) <= 0.01;
        if (lies_over || lies_against) return ": the corridor winds over its first polygon";
        if (!site.is_generated() || link->side == model::no_side || from.off_mesh || to.off_mesh) continue;
        const oracle::Ends edge = oracle::ends_of(from, link->edge);
        if (std::abs(oracle::Course(edge[0], edge[1]).aside(spot_of(at))) > step) continue;
        sides_crossed.insert(link->side);
        if (sides_crossed.contains(link->side ^ 4)) return ": the corridor doubles back at a border";
    }
    for (const model::Link& link : first.links) {
        if (site.is_generated() && std::ranges::count(first.links, link.target, &model::Link::target) > 1)
            return ": two polygons share several edges";
    }
    return site.is_malformed({path.begin(), path.end()}) ? ", on polygons that no baker makes" : "";
}

/// Whether a move has ended where the corridor passes, but in a polygon that does not lead there.
bool has_strayed(const dtPathCorridor& corridor, const std::vector<dtPolyRef>& before, const Site& site) {
    const model::Node& first = *site.graph().find(corridor.getFirstPoly());
    bool passes = false;
    for (const dtPolyRef ref : before) {
        if (oracle::distance(spot_of(position_of(corridor)), *site.graph().find(ref)) > 0.01) continue;
        if (ref == first.ref || first.first_link(ref) != nullptr) return false;
        passes = true;
    }
    return passes;
}

struct Stuck {
    std::string fault;
    std::string last_steps;
};

/// Steps toward each next corner, or onto it if that is nearer. Gives nothing if it arrives.
std::optional<Stuck> follow(Site& site, Side side, const Question& asked, const std::vector<dtPolyRef>& path,
                            double step) {
    const dtQueryFilter filter = filter_of(asked);
    dtNavMeshQuery& query = site.query(side);
    Point goal;
    query.closestPointOnPolyBoundary(path.back(), xyz(asked.end), xyz(goal));
    Point floor;
    query.closestPointOnPoly(path.back(), xyz(goal), xyz(floor), nullptr);
    dtPathCorridor corridor;
    corridor.init(2 * ample);
    corridor.reset(path[0], xyz(asked.centre));
    corridor.setCorridor(xyz(goal), path.data(), static_cast<int>(path.size()));

    // No way through the polygons is longer than their outlines.
    double most_steps = 0;
    for (const dtPolyRef ref : path) {
        const model::Node& node = *site.graph().find(ref);
        for (std::size_t edge = 0; edge < node.corners.size(); ++edge)
            most_steps += 1 + oracle::length(node, {static_cast<std::uint8_t>(edge)}) / step;
    }
    std::string trail;
    Point at;
    bool strays = false;
    const double near = site.noticeable(asked);
    for (auto left = static_cast<long>(most_steps); left >= 0; --left) {
        std::array<Point, 4> corners;
        std::array<unsigned char, 4> flags{};
        std::array<dtPolyRef, 4> refs{};
        at = position_of(corridor);
        const int count =
            corridor.findCorners(xyz(corners[0]), flags.data(), refs.data(), 4, &query, &filter);
        const std::span rest(corridor.getPath(), corridor.getPathCount());
        // A position's height may be stale, but on the goal's floor it has no polygon left that lies
        // elsewhere.
        const auto is_here = [&](dtPolyRef ref) {
            return oracle::distance(spot_of(at), *site.graph().find(ref)) <= 2 * near;
        };
        if (apart(at, goal) <= near &&
            (std::abs(at.y - floor.y) <= site.radius || std::ranges::all_of(rest, is_here)))
            return {};
        if (left < 2 || count == 0) {
            trail += fmt::format("\nat {} in {}, with {} corners, first {}", text_of(at),
                                 fmt::join(rest, " "), count, text_of(corners[0]));
        }
        if (count == 0) break;
        const double length = apart(at, corners[0]);
        if ((flags[0] & DT_STRAIGHTPATH_OFFMESH_CONNECTION) != 0 && length <= site.radius) {
            corridor.moveOverOffmeshConnection(refs[0], &refs[1], xyz(corners[1]), xyz(corners[2]), &query);
        } else {
            const std::vector before(rest.begin(), rest.end());
            corridor.movePosition(xyz(length <= step ? corners[0] : toward(at, corners[0], step / length)),
                                  &query, &filter);
            // By then it is going round and round.
            strays |= side == cured && left < static_cast<long>(most_steps) / 2 &&
                      has_strayed(corridor, before, site);
        }
    }
    if (strays) return Stuck{": a move ends across a thin wall, or on another floor"};
    return Stuck{
        side == cured ? fault_of(corridor, asked, at, std::min<double>(step, site.radius) + near, site) : "",
        trail};
}

TEST(Callers, AFollowerArrives) {
    on_every_site(200, [](Site& site, Tally& tally) {
        Question asked = site.ask();
        const model::Node& goal = site.any_ground();
        asked.end = site.inside(goal);
        // The longest takes it onto each corner at once.
        const double step = std::max(site.metre * std::array{0.15, 0.15, 0.4, 0.4, 1e6}[site.below(5)],
                                     2 * site.noticeable(asked));
        std::array<bool, 2> arrives{};
        for (const Side side : sides) {
            tally.count(side, "followers");
            std::vector<dtPolyRef> path = site.find_path(side, asked, subjects::to_detour(goal.ref));
            // A partial path may end on a connection, where no one can stand.
            if (site.graph().find(path.back())->off_mesh) path.pop_back();
            const std::optional<Stuck> stuck = follow(site, side, asked, path, step);
            arrives[side] = !stuck;
            if (stuck && (side == stock || !stuck->fault.empty())) {
                tally.count(side, "never arrive" + stuck->fault);
            } else if (stuck) {
                tally.fail("never arrive", site,
                           fmt::format("{}, in {}, by steps of {}{}", text_of(asked), goal.ref, step,
                                       stuck->last_steps));
            }
        }
        if (arrives[stock] != arrives[cured])
            tally.count(arrives[stock] ? stock : cured, "arrive where the other's do not");
    });
}

}  // namespace
}  // namespace vicinity::callers::laws_test

// What Detour's callers rely on. Each law is counted for stock too, and only the cure must keep it.

#include <DetourPathCorridor.h>
#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <cmath>

#include "props/callers/site.hpp"
#include "vicinity/check/walk_judge.hpp"

namespace vicinity::callers {
namespace {

Point toward(const Point& from, const Point& to, double share) {
    const auto mix = [share](float a, float b) {
        return static_cast<float>(std::lerp(double{a}, double{b}, share));
    };
    return {mix(from.x, to.x), mix(from.y, to.y), mix(from.z, to.z)};
}

TEST(Callers, ARayHitsOnTheWallThatItNames) {
    on_every_site(2000, [](Site& site, Tally& tally) {
        const Question asked = site.ask();
        const dtQueryFilter filter = filter_of(asked);
        for (const Side side : sides) {
            tally.count(side, "rays");
            std::array<dtPolyRef, 256> path{};
            dtRaycastHit hit{.path = path.data(), .maxPath = path.size()};
            float t = 0;
            const bool has_returned = returns([&] {
                site.query(side).raycast(start_of(asked), xyz(asked.centre), xyz(asked.end), &filter, 0,
                                         &hit);
                site.query(side).raycast(start_of(asked), xyz(asked.centre), xyz(asked.end), &filter, &t,
                                         nullptr, nullptr, nullptr, 0);
            });
            if (!has_returned) tally.breach(side, "never return", site, [&] { return text_of(asked); });
            if (!has_returned || t > 1) continue;
            const oracle::Spot stop = oracle::spot_of(toward(asked.centre, asked.end, t));
            const model::Node& last =
                *site.graph().find(hit.pathCount > 0 ? path.at(hit.pathCount - 1) : asked.start);
            if (t == 0 && hit.pathCount <= 1 && oracle::distance(stop, last) > 0) {
                tally.count(side, "stop at once, outside their polygon");
                continue;
            }
            const auto edge = static_cast<std::uint8_t>(hit.hitEdgeIndex);
            if (edge >= last.corners.size() ||
                oracle::distance(stop, last, {edge}) > site.noticeable(asked)) {
                tally.breach(side, "hit off their wall", site, [&] {
                    return fmt::format("{}: t is {:.9g}, at edge {} of {}", text_of(asked), t, edge,
                                       last.ref);
                });
            }
        }
    });
}

TEST(Callers, TheDistanceToAWallIsThatToThePositionReturned) {
    on_every_site(2000, [](Site& site, Tally& tally) {
        const Question asked = site.ask();
        const dtQueryFilter filter = filter_of(asked);
        for (const Side side : sides) {
            tally.count(side, "distances");
            float distance = NAN;
            Point position{NAN};
            Point normal;
            site.query(side).findDistanceToWall(start_of(asked), xyz(asked.centre), asked.radius, &filter,
                                                &distance, xyz(position), xyz(normal));
            const double due = std::isnan(position.x) ? asked.radius : apart(asked.centre, position);
            if (!(std::abs(distance - due) <= site.noticeable(asked))) {
                tally.breach(side, "are not that to the position", site, [&] {
                    return fmt::format("{}: {:.9g} to {}", text_of(asked), distance, text_of(position));
                });
            }
        }
    });
}

double left_after_move(Site& site, Side side, const Question& asked, int room) {
    const dtQueryFilter filter = filter_of(asked);
    std::vector<dtPolyRef> visited(room);
    Point result = asked.centre;
    int count = 0;
    site.query(side).moveAlongSurface(start_of(asked), xyz(asked.centre), xyz(asked.end), &filter,
                                      xyz(result), visited.data(), &count, room);
    return apart(result, asked.end);
}

/// Stock may get nearer only over ground that is not there.
void expect_as_near_as_stock(Site& site, Tally& tally, const Question& asked, int room) {
    const std::array left{left_after_move(site, stock, asked, room),
                          left_after_move(site, cured, asked, room)};
    for (const Side side : sides) {
        tally.count(side, "moves");
        if (left[side] <= left[1 - side] + site.noticeable(asked)) continue;
        const std::string fault(side == cured ? site.verdict(stock, "move", asked) : "");
        if ((fault == "part-open-edge" || fault == "false-link") &&
            site.verdict(cured, "move", asked) == "right") {
            tally.count(stock, "get nearer by " + fault);
        } else {
            tally.breach(side, "stop short of the other's", site, [&] {
                return fmt::format("{}: {:.9g} short, and stock's ({}) {:.9g}", text_of(asked), left[cured],
                                   fault, left[stock]);
            });
        }
    }
}

TEST(Callers, AMoveToAGoalAboveOrBelowGetsAsNearAsStocks) {
    on_every_site(2000, [](Site& site, Tally& tally) {
        Question asked = site.ask();
        asked.end.y = asked.centre.y + site.metre * site.between(-15, 15);
        expect_as_near_as_stock(site, tally, asked, 256);
    });
}

TEST(Callers, AShortListDoesNotShortenAMove) {
    on_every_site(2000,
                  [](Site& site, Tally& tally) { expect_as_near_as_stock(site, tally, site.ask(), 3); });
}

Point position_of(const dtPathCorridor& corridor) {
    return {corridor.getPos()[0], corridor.getPos()[1], corridor.getPos()[2]};
}

TEST(Callers, ACorridorsFirstPolygonHoldsItsPositionWhereverItDoesWithStock) {
    on_every_site(2000, [](Site& site, Tally& tally) {
        Question asked = site.ask();
        if (const double length = apart(asked.centre, asked.end); length > site.metre && site.below(2) == 0)
            asked.end = toward(asked.centre, asked.end, 30 * site.metre / length);
        const dtQueryFilter filter = filter_of(asked);
        std::array<bool, 2> holds{};
        for (const Side side : sides) {
            tally.count(side, "moves");
            dtPathCorridor corridor;
            corridor.init(256);
            corridor.reset(start_of(asked), xyz(asked.centre));
            corridor.movePosition(xyz(asked.end), &site.query(side), &filter);
            const Point position = position_of(corridor);
            holds[side] =
                oracle::distance(oracle::spot_of(position), *site.graph().find(corridor.getFirstPoly())) <=
                site.noticeable(asked);
            if (!holds[side]) tally.count(side, "end outside the first polygon");
            if (side == cured && holds[stock] && !holds[cured]) {
                tally.breach(cured, "end outside it, where stock's do not", site, [&] {
                    return fmt::format("{}: {} is outside {}; stock's move is {}", text_of(asked),
                                       text_of(position), corridor.getFirstPoly(),
                                       site.verdict(stock, "move", asked));
                });
            }
        }
    });
}

/// Steps toward each next corner, or onto it if that is nearer, until it stands at the goal.
bool arrives(Site& site, Side side, const Question& asked, const std::vector<dtPolyRef>& path, double step,
             std::string& trail) {
    const dtQueryFilter filter = filter_of(asked);
    dtNavMeshQuery& query = site.query(side);
    Point goal;
    query.closestPointOnPolyBoundary(path.back(), xyz(asked.end), xyz(goal));
    dtPathCorridor corridor;
    corridor.init(512);
    corridor.reset(path[0], xyz(asked.centre));
    corridor.setCorridor(xyz(goal), path.data(), static_cast<int>(path.size()));

    // No way through the polygons is longer than their outlines.
    double steps = 0;
    for (const dtPolyRef ref : path) {
        const model::Node& node = *site.graph().find(ref);
        for (std::size_t edge = 0; edge < node.corners.size(); ++edge)
            steps += 1 + oracle::length(node, {static_cast<std::uint8_t>(edge)}) / step;
    }
    for (auto left = static_cast<long>(steps); left >= 0; --left) {
        std::array<Point, 4> corners;
        std::array<unsigned char, 4> flags{};
        std::array<dtPolyRef, 4> refs{};
        const Point at = position_of(corridor);
        const int count =
            corridor.findCorners(xyz(corners[0]), flags.data(), refs.data(), 4, &query, &filter);
        const double length = apart(at, corners[0]);
        if (left < 4 || count == 0)
            trail += fmt::format(
                "\n  at {} in {} with {} corners, first {}", text_of(at),
                fmt::join(std::span(corridor.getPath(), std::min(corridor.getPathCount(), 6)), " "), count,
                text_of(corners[0]));
        if (count == 0 || ((flags[0] & DT_STRAIGHTPATH_END) != 0 && length <= site.noticeable(asked)))
            return apart(at, goal) <= site.noticeable(asked);
        if ((flags[0] & DT_STRAIGHTPATH_OFFMESH_CONNECTION) != 0 && length <= site.radius) {
            corridor.moveOverOffmeshConnection(refs[0], &refs[1], xyz(corners[1]), xyz(corners[2]), &query);
        } else {
            corridor.movePosition(xyz(length <= step ? corners[0] : toward(at, corners[0], step / length)),
                                  &query, &filter);
        }
    }
    return false;
}

TEST(Callers, AFollowerArrives) {
    on_every_site(200, [](Site& site, Tally& tally) {
        Question asked = site.ask();
        const model::Node& goal = site.any_ground();
        asked.end = site.inside(goal);
        const double step = std::max(site.metre * std::array{0.15, 0.4, 0.15, 0.4, 1e6}[site.below(5)],
                                     2 * site.noticeable(asked));
        for (const Side side : sides) {
            tally.count(side, "followers");
            const std::vector<dtPolyRef> path = site.find_path(side, asked, subjects::to_detour(goal.ref));
            std::string trail;
            if (arrives(site, side, asked, path, step, trail)) continue;
            tally.breach(side, "never arrive", site, [&] {
                return fmt::format("{}, in {}, by steps of {}{}", text_of(asked), goal.ref, step, trail);
            });
        }
    });
}

}  // namespace
}  // namespace vicinity::callers

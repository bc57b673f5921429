#include "props/callers/differences.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <utility>

#include "harness/oracle/plane.hpp"

namespace vicinity::callers {
namespace {

bool is_one_of(std::string_view name, const Names& names) {
    return std::ranges::count(names, name) != 0;
}

bool could_spoil(std::string_view fault, std::string_view output) {
    if (fault == "bad-normal") return output == "normal";
    if (fault == "boundary-cut-short") return output == "segments" || output == "refs";
    return output != "status" || is_one_of(fault, {"rim-refused", "missing-link", "false-link", "endless-ray",
                                                   "silent-truncation"});
}

/// A point of a path, or a segment.
struct Item {
    Point from;
    Point to;
    double ref = 0;
    double flags = 0;
};

std::vector<Item> items_of(Outputs outputs, const Call& call) {
    const std::string_view name = call.target == "straight" ? "points" : "segments";
    const std::vector<double>& numbers = outputs[name];
    std::vector<Item> items(numbers.size() / item_size(name));
    if (call.target == "boundary") outputs["refs"].clear();
    outputs["refs"].resize(items.size());
    outputs["flags"].resize(items.size());
    for (std::size_t i = 0; i < items.size(); ++i)
        items[i] = {point_in(numbers, i * item_size(name)), point_in(numbers, (i + 1) * item_size(name) - 3),
                    outputs["refs"][i], outputs["flags"][i]};
    return items;
}

bool is_at(const Item& a, const Item& b, double length) {
    return std::max({apart(a.from, b.from), apart(a.to, b.to), std::abs(double{a.from.y} - b.from.y),
                     std::abs(double{a.to.y} - b.to.y)}) <= length;
}

std::string_view quirk_of_walls(const Both& both, const Call& call, double length) {
    std::array lists{items_of(both[stock], call), items_of(both[cured], call)};
    const auto is_same = [&](const Item& a, const Item& b) { return a.ref == b.ref && is_at(a, b, length); };
    const auto is_sliver = [&](const Item& item) { return apart(item.from, item.to) <= 2 * length; };
    if (call.target == "walls") {
        for (const Side side : sides) std::erase_if(lists[side], is_sliver);
        return std::ranges::equal(lists[stock], lists[cured], is_same) ? "quirk: a wall with no length" : "";
    }
    const auto away = [&](const Item& item) {
        return oracle::distance(oracle::spot_of(call.question.centre),
                                std::array{oracle::spot_of(item.from), oracle::spot_of(item.to)});
    };
    for (const Side side : sides) {
        const std::vector<Item>& others = lists[1 - side];
        const double range = others.size() == 8 ? away(others.back()) : call.question.radius;
        for (const Item& item : lists[side]) {
            if (!is_sliver(item) && away(item) < range - length &&
                std::ranges::none_of(others, [&](const Item& other) { return is_same(item, other); }))
                return "";
        }
    }
    return both[stock].at("refs") == both[cured].at("refs") ? "tie: walls that are as near, or have no length"
                                                            : "";
}

/// Why rounding alone may decide whether the path has this point, and which polygon it names. `around` has
/// the points before and after.
std::string_view tie_at(const Point& point, const oracle::Ends& around, const Call& call, const Site& site) {
    const double length = site.noticeable(call.question);
    const std::vector<model::Ref>& corridor = call.question.corridor;
    const oracle::Spot here = oracle::spot_of(point);
    int side_before = -1;
    for (std::size_t i = 1; i < corridor.size() && corridor[i] != 0; ++i) {
        const model::Node& node = *site.graph().find(corridor[i - 1]);
        const model::Link* const link = node.first_link(corridor[i]);
        if (link == nullptr || node.off_mesh || link->edge == 0xff) continue;
        if (site.is_generated() && std::exchange(side_before, link->side) == (link->side ^ 4))
            return "tie: a corridor that doubles back";
        const oracle::Ends ends = oracle::ends_of(node, link->edge);
        if (oracle::distance(here, ends) > length) continue;
        const auto is_in_line = [&](oracle::Spot next) {
            return oracle::distance(here, next) > 0 &&
                   std::abs(oracle::Course(ends[0], ends[1]).aside(next)) <= length;
        };
        if (std::ranges::any_of(around, is_in_line)) return "tie: a path along an opening";
        if (std::min(oracle::distance(here, ends[0]), oracle::distance(here, ends[1])) <= length &&
            oracle::distance(here, around) <= length)
            return "tie: a turn too slight to see";
        const model::Outline& beyond = site.graph().find(corridor[i])->corners;
        if (std::ranges::count(beyond, node.corners[link->edge]) == 0 ||
            std::ranges::count(beyond, oracle::second_corner(node, link->edge)) == 0)
            return "tie: a corner that tiles round apart";
    }
    return "";
}

double length_of(const std::vector<Item>& points) {
    double sum = 0;
    for (std::size_t i = 1; i < points.size(); ++i) sum += apart(points[i - 1].from, points[i].from);
    return sum;
}

/// The oracle has found both lines right. Each point of the cure's must be stock's too.
std::string_view quirk_of_path(const Both& both, const Call& call, const Site& site) {
    const double length = site.noticeable(call.question);
    const std::vector<Item> stocks = items_of(both[stock], call);
    const std::vector<Item> line = items_of(both[cured], call);
    if (length_of(stocks) > length_of(line) + static_cast<double>(stocks.size()) * length)
        return "quirk: a longer way, where the corridor doubles back";
    const std::vector<model::Ref>& corridor = call.question.corridor;
    if (std::ranges::any_of(
            corridor, [&](model::Ref ref) { return ref != 0 && std::ranges::count(corridor, ref) > 1; }))
        return "looping-partial";
    const auto stock_has = [&](auto fits) { return std::ranges::any_of(stocks, fits); };
    const auto holds = [&](const Item& item) {
        const model::Node* const node = site.graph().find(static_cast<model::Ref>(item.ref));
        return node != nullptr && oracle::distance(oracle::spot_of(item.from), *node) <= length;
    };
    std::string_view quirk = "quirk: a needless point";
    for (std::size_t i = 0; i < line.size() && !quirk.empty(); ++i) {
        const Item& point = line[i];
        const oracle::Spot here = oracle::spot_of(point.from);
        const oracle::Ends around{oracle::spot_of(line[i == 0 ? 0 : i - 1].from),
                                  oracle::spot_of(line[std::min(i + 1, line.size() - 1)].from)};
        const auto is_there = [&](const Item& other) { return is_at(point, other, length); };
        const auto is_named_so = [&](const Item& other) {
            return other.flags == point.flags && other.ref == point.ref;
        };
        const auto is_on_line = [&](const Item& other) {
            const oracle::Spot spot = oracle::spot_of(other.from);
            return std::min(oracle::distance(spot, std::array{around[0], here}),
                            oracle::distance(spot, std::array{here, around[1]})) <= length;
        };
        // Stock gives a corner twice if two tiles give it two heights.
        if (stock_has(is_there) && stock_has([&](const Item& other) {
                return is_named_so(other) && apart(other.from, point.from) <= length;
            }))
            continue;
        const bool may_cross = call.options != 0 && point.flags <= double{DT_STRAIGHTPATH_START};
        if (i == 0 && is_there(stocks.at(0)) && stocks[0].flags == 0) {
            quirk = "quirk: a start at a corner loses its flag";
        } else if (may_cross &&
                   stock_has([&](const Item& other) { return is_there(other) && other.flags == 0; })) {
            quirk = "quirk: a crossing takes over the point that is there";
        } else if (may_cross && point.flags == 0 && stock_has([&](const Item& other) {
                       return is_named_so(other) && is_on_line(other) &&
                              apart(other.from, point.from) > length;
                   })) {
            quirk = "tie: a path along an opening";
        } else if (dtStatusDetail(status_of(both[cured]), DT_PARTIAL_RESULT) && i + 2 <= line.size() &&
                   i + 2 >= std::min(stocks.size() + 1, line.size())) {
            quirk = "partial-shortcut";
        } else if (point.flags == double{DT_STRAIGHTPATH_OFFMESH_CONNECTION} &&
                   apart(point.from, line.back().from) <= length) {
            quirk = "lost-connection";
        } else if (i > 0 && i + 1 == line.size() && quirk == "lost-connection") {
            continue;
        } else if (point.flags == 0 && stock_has([&](const Item& other) {
                       return is_there(other) && other.flags == 0 && holds(other) && holds(point);
                   })) {
            quirk = "tie: two polygons meet at a turn";
        } else {
            quirk = point.flags == 0 ? tie_at(point.from, around, call, site) : "";
        }
    }
    return quirk;
}

std::string_view quirk_of_move(Both both, const Call& call, const Site& site) {
    const double length = site.noticeable(call.question);
    const std::array stops{point_in(both[stock].at("position")), point_in(both[cured].at("position"))};
    if (apart(stops[stock], stops[cured]) > length) {
        const bool is_as_near =
            apart(stops[cured], call.question.end) <= apart(stops[stock], call.question.end) + length;
        if (is_as_near) return "tie: two places as near";
        // The oracle lets an opening pass that is within the tolerance of the disc.
        return crosses_part_open_edge(both[stock]["refs"], site) ? "part-open-edge" : "";
    }
    if (both[stock]["refs"] == both[cured]["refs"]) {
        // A goal inside keeps its height, and one outside takes the edge's.
        if (stops[stock] == call.question.end || stops[cured] == call.question.end)
            return "tie: a goal on the rim";
        return apart(stops[stock], stops[cured]) > 0 ? "tie: two places as near" : "";
    }
    if (count_of(both[stock]) == 0 || std::abs(stops[stock].y - stops[cured].y) > length) return "";
    if (both[stock]["refs"].back() != both[cured]["refs"].back()) return "tie: two polygons hold the result";
    return crosses_part_open_edge(both[stock]["refs"], site) ? "part-open-edge" : "";
}

std::string_view quirk_of_ray(const Both& both, const Call& call, const Site& site) {
    const double length = site.noticeable(call.question);
    const std::array ray{oracle::spot_of(call.question.centre), oracle::spot_of(call.question.end)};
    const double farther = both[cured].at("t")[0] - both[stock].at("t")[0];
    if (std::abs(farther) * oracle::distance(ray[0], ray[1]) > length)
        return farther > 0 ? "quirk: a hit where the ray only brushes a wall" : "";
    const Names differing = differences(both, call, site);
    if (differing == Names{"edge"}) return "edge-in-line";
    if ((differing == Names{"normal"} || differing == Names{"edge", "normal"}) &&
        point_in(both[stock].at("normal")) == Point{})
        return "quirk: a hit with no normal";
    if (!both[stock].contains("edge") &&
        oracle::distance(ray[0], *site.graph().find(call.question.start)) <= length)
        return "hit-on-edge";
    // A ray that all but runs along an opening has its cost split anywhere.
    const double near = differing == Names{"cost"} ? 2 * length : tolerance_at(call.question);
    for (const model::Ref ref : polygons_of(call, both)) {
        for (const oracle::Spot corner : oracle::ring_of(*site.graph().find(ref))) {
            if (oracle::distance(corner, ray) <= near) return "tie: a ray through a corner";
        }
    }
    if (!both[stock].contains("refs") || !both[cured].contains("refs")) return "";
    const std::vector<double>& stocks = both[stock].at("refs");
    const auto [its, ours] = std::ranges::mismatch(stocks, both[cured].at("refs"));
    if (its == stocks.begin() || its == stocks.end() || ours == both[cured].at("refs").end()) return "";
    // The oracle holds the cure to its rule for that choice.
    const model::Node& last = *site.graph().find(static_cast<model::Ref>(its[-1]));
    const model::Link* const one = last.first_link(static_cast<model::Ref>(*its));
    const model::Link* const other = last.first_link(static_cast<model::Ref>(*ours));
    return one != nullptr && other != nullptr && one->edge == other->edge ? "tie: two floors at one edge"
                                                                          : "";
}

std::string_view quirk_of_distance(Both both, const Call& call, const Site& site) {
    const double length = site.noticeable(call.question);
    const double distance = both[stock]["distance"].at(0);
    const double gap = std::abs(distance - both[cured]["distance"].at(0));
    if (gap > 2 * length) {
        if (both[cured]["distance"][0] > distance) return "";
        // From a start outside, the oracle passes over a wall on a part-open edge.
        const oracle::Spot wall = oracle::spot_of(point_in(both[cured]["position"]));
        const auto has_it = [&](const model::Node& node) {
            return !node.off_mesh && std::ranges::any_of(node.links, [&](const model::Link& link) {
                return link.side != model::no_side && link.edge != 0xff &&
                       oracle::distance(wall, node, {link.edge}) <= length;
            });
        };
        if (std::ranges::any_of(site.graph().nodes, has_it)) return "unseen-wall";
        // The cure also looks through an opening that is just as near as the wall, as at their common corner.
        const double outside =
            oracle::distance(oracle::spot_of(call.question.centre), *site.graph().find(call.question.start));
        return both[cured]["distance"][0] < outside ? "tie: from outside, an opening as near as the wall"
                                                    : "";
    }
    if (distance <= 2 * tolerance_at(call.question)) return "bad-normal";
    return gap > 0 || both[stock]["position"] != both[cured]["position"] ? "tie: two points of wall as near"
                                                                         : "";
}

/// Where the lists part, one has entered by an opening that touches the circle, or whose ends stock rounds.
std::string_view quirk_of_neighbourhood(Both both, const Call& call, const Site& site) {
    const auto place = static_cast<std::size_t>(
        std::ranges::mismatch(both[stock]["refs"], both[cured]["refs"]).in1 - both[stock]["refs"].begin());
    for (Outputs& found : both) {
        if (place == 0 || place >= std::min(found["refs"].size(), found["parents"].size())) continue;
        const model::Node& parent = *site.graph().find(static_cast<model::Ref>(found["parents"][place]));
        const model::Link* const link = parent.first_link(static_cast<model::Ref>(found["refs"][place]));
        if (link == nullptr) continue;
        const double away = oracle::distance(oracle::spot_of(call.question.centre), parent, {link->edge});
        if (std::abs(away - call.question.radius) <= tolerance_at(call.question) ||
            crosses_part_open_edge({found["parents"][place], found["refs"][place]}, site))
            return "tie: an opening on the circle";
    }
    return "";
}

/// A difference between two right answers, which loses a caller nothing.
std::string_view quirk_of(const Both& both, const Call& call, const Site& site) {
    const double length = site.noticeable(call.question);
    if (call.target == "height" && dtStatusFailed(status_of(both[stock]))) return "rim-refused";
    if (status_of(both[stock]) != status_of(both[cured])) return "";
    if (is_one_of(call.target, {"walls", "boundary"})) {
        const std::string_view quirk = quirk_of_walls(both, call, length);
        // Far out, the oracle allows stock's 255ths of an edge, though they are a little more than is
        // noticeable.
        const bool is_coarse =
            quirk.empty() && !quirk_of_walls(both, call, length + tolerance_at(call.question)).empty();
        return is_coarse ? "coarse-portal" : quirk;
    }
    if (dtStatusFailed(status_of(both[cured]))) return "";
    // The oracle holds each to the heights within the tolerance of the point.
    if (call.target == "height") return site.is_generated() ? "tie: a slope that is all but upright" : "";
    if (call.target == "straight") return quirk_of_path(both, call, site);
    if (call.target == "neighbourhood") return quirk_of_neighbourhood(both, call, site);
    if (call.target == "move") return quirk_of_move(both, call, site);
    if (call.target == "ray") return quirk_of_ray(both, call, site);
    return call.target == "distance" ? quirk_of_distance(both, call, site) : "";
}

/// Whether stock gives the cure's answer too, when the start and the end are moved by less than the
/// tolerance.
bool is_close_call(const Outputs& cures, const Call& call, Site& site) {
    const double tolerance = tolerance_at(call.question);
    std::minstd_rand random;
    for (int tries = 0; tries < 1000 && call.target != "walls"; ++tries) {
        Call moved = call;
        for (Point* point : {&moved.question.centre, &moved.question.end}) {
            const double length = std::ldexp(tolerance, -static_cast<int>(random() % 8));
            const auto angle = static_cast<double>(random());
            point->x = static_cast<float>(point->x + length * std::cos(angle));
            point->z = static_cast<float>(point->z + length * std::sin(angle));
        }
        const Both both{make(moved, site, stock), cures};
        if (both[stock].empty()) return false;
        if (differences(both, call, site).empty()) return true;
        if (call.target == "straight" && !quirk_of(both, call, site).empty()) return true;
    }
    return false;
}

}  // namespace

dtStatus status_of(const Outputs& outputs) {
    return outputs.contains("status") ? static_cast<dtStatus>(outputs.at("status")[0]) : 0;
}

int count_of(const Outputs& outputs) {
    return outputs.contains("count") ? static_cast<int>(outputs.at("count")[0]) : 0;
}

Names differences(const Both& both, const Call& call, const Site& site) {
    const double length = site.noticeable(call.question);
    const auto leeway = [&](std::string_view name) -> double {
        if (name == "t") return std::min(1.0, length / apart(call.question.centre, call.question.end));
        if (name == "cost") return DT_MAX_AREAS * length;
        if (name == "normal") return 0.01;
        return item_size(name) > 1 || name == "position" || name == "distance" || name == "height" ? length
                                                                                                   : 0;
    };
    Outputs all = both[stock];
    all.insert(both[cured].begin(), both[cured].end());
    Names names;
    for (const auto& [name, values] : all) {
        const auto is_near = [most = leeway(name)](double a, double b) {
            return a == b || std::abs(a - b) <= most || (std::isnan(a) && std::isnan(b));
        };
        if (!both[stock].contains(name) || !both[cured].contains(name) ||
            !std::ranges::equal(values, both[cured].at(name), is_near))
            names.push_back(name);
    }
    return names;
}

Outputs as_asked(Outputs whole, const Call& call) {
    dtStatus status = status_of(whole);
    const int count = count_of(whole);
    const bool flags_when_full = call.target == "move" || call.target == "straight";
    if (whole.contains("count")) {
        if (count > call.room) status = (status | DT_BUFFER_TOO_SMALL) & ~DT_PARTIAL_RESULT;
        if (count == call.room && flags_when_full) status |= DT_BUFFER_TOO_SMALL;
        whole["status"] = {static_cast<double>(status)};
        whole["count"] = {static_cast<double>(std::min(count, call.room))};
        for (auto& [name, values] : whole) {
            if (item_size(name) != 0) values.resize(item_size(name) * std::min(count, call.room));
        }
    }
    if (call.target == "ray" && dtStatusSucceed(status)) {
        if (whole["t"] == std::vector<double>{FLT_MAX}) whole["normal"] = {0, 0, 0}, whole["edge"] = {-1};
        if ((call.options & DT_RAYCAST_USE_COSTS) == 0) whole["cost"] = {0};
    }
    std::erase_if(whole, [&](const auto& output) {
        return (output.second.empty() && call.target != "boundary") ||
               std::ranges::count(call.nulls, output.first) != 0 ||
               (call.is_short_form && (output.first == "edge" || output.first == "cost"));
    });
    return whole;
}

bool crosses_part_open_edge(const std::vector<double>& visited, const Site& site) {
    const auto is_part_open = [&](double from, double to) {
        const model::Link* link =
            site.graph().find(static_cast<model::Ref>(from))->first_link(static_cast<model::Ref>(to));
        return link != nullptr && link->to - link->from < 255;
    };
    return std::ranges::adjacent_find(visited, is_part_open) != visited.end();
}

namespace {

std::string name_of(const Both& both, const Call& call, Site& site, const Question& asked,
                    std::string_view cures) {
    std::string_view fault = site.verdict(stock, call.target, asked);
    // The oracle of boundaries passes over a polygon that is missing, if it has no wall.
    if (call.target == "boundary" && !Site::is_fault(fault) &&
        both[stock].at("refs") != both[cured].at("refs")) {
        fault = both[stock].at("refs").size() == 16 ? "boundary-cut-short"
                                                    : site.verdict(stock, "neighbourhood", asked);
    }
    // Games do start on a connection, and it has no winding.
    const model::Node& start = *site.graph().find(asked.start);
    const auto goes_up = [&](model::Ref ref) {
        const model::Node* const node = site.graph().find(ref);
        return node != nullptr && node->off_mesh &&
               apart(node->corners[0], node->corners[1]) <= tolerance_at(asked);
    };
    const bool is_upright =
        goes_up(asked.start) || (!asked.corridor.empty() && goes_up(asked.corridor.back()));
    if (fault == "mirrored-polygon" && start.off_mesh && !is_upright) fault = "right";
    if (cures.ends_with("-link") && !Site::is_fault(fault)) fault = cures;
    const auto is_explained = [&](std::string_view output) { return could_spoil(fault, output); };
    if (Site::is_fault(fault) && (cures != "no verdict" || fault == "endless-ray") &&
        std::ranges::all_of(differences(both, call, site), is_explained))
        return std::string(fault);

    if (const std::string_view quirk = quirk_of(both, call, site);
        is_one_of(fault, {"right", "no verdict", "bad-normal"}) && !quirk.empty())
        return std::string(quirk);
    const bool is_partial =
        dtStatusDetail(status_of(both[stock]) & status_of(both[cured]), DT_PARTIAL_RESULT);
    if (fault == "no verdict" &&
        (is_partial || (call.target == "boundary" && differences(both, call, site) == Names{"refs"})))
        return "unjudged: past the contract";
    // The same question is then put to another mesh. The laws of mending judge that.
    if (site.is_mended(polygons_of(call, both))) return "missing-link or false-link";
    if (is_close_call(both[cured], call, site)) return close_call;
    if (is_upright) return "unjudged: on a connection that goes straight up";
    return site.is_malformed(polygons_of(call, both)) ? "unjudged: on polygons that no baker makes" : "";
}

}  // namespace

std::string explain(const Both& both, const Call& call, Site& site) {
    if (as_asked(both[cured], call) != both[cured]) return "";
    Question asked = call.question;
    if (call.room < ample) asked.max_results = call.room;
    const std::string_view cures = site.verdict(cured, call.target, asked);
    if (!Site::is_right(cures) && cures != "no verdict") return "";
    const std::string name = name_of(both, call, site, asked, cures);
    return cures == "no verdict" && !name.empty() ? "unjudged: past the contract" : name;
}

}  // namespace vicinity::callers

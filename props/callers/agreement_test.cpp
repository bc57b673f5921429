// Each question goes to stock and to the cure. A difference that a player could notice must be a named fault
// of stock's.

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "props/callers/calls.hpp"
#include "vicinity/oracle/plane.hpp"
#include "vicinity/queries/ray/parts.hpp"
#include "vicinity/queries/straight/parts.hpp"

namespace vicinity::callers {
namespace {

using Names = std::vector<std::string_view>;
using Both = std::array<Outputs, 2>;

dtStatus status_of(const Outputs& outputs) {
    return outputs.contains("status") ? static_cast<dtStatus>(outputs.at("status")[0]) : 0;
}

int count_of(const Outputs& outputs) {
    return outputs.contains("count") ? static_cast<int>(outputs.at("count")[0]) : 0;
}

/// The outputs that a player could tell apart.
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

/// What Detour's rules make of an answer that had ample room and every output, if it is asked for as `call`
/// is.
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

/// With ample room and every output. It is the very call that the harness's oracle judges.
Call plain_call(std::string_view target, Site& site) {
    Call call{target, site.ask()};
    Question& asked = call.question;
    const model::Node& any = site.graph().nodes[site.below(site.graph().nodes.size())];
    const auto connection =
        std::ranges::find(&any, std::to_address(site.graph().nodes.end()), true, &model::Node::off_mesh);
    if (site.below(16) == 0 && connection != std::to_address(site.graph().nodes.end())) {
        asked.start = connection->ref;
        asked.centre = site.below(2) == 0 ? connection->corners[site.below(2)] : site.inside(*connection);
        if (site.below(2) == 0)
            asked.end = site.inside(
                connection->links.empty() ? *connection : *site.graph().find(connection->links[0].target));
    }
    asked.with_openings = site.below(2) == 0;
    if (target == "ray") asked.options[ray::costs].emplace();
    if (target == "straight") {
        const model::Node& goal = site.any_ground();
        if (site.below(4) != 0) asked.end = site.inside(goal);
        const std::vector<dtPolyRef> path = site.find_path(cured, asked, subjects::to_detour(goal.ref));
        asked.corridor.assign(path.begin(),
                              path.begin() + std::min<std::ptrdiff_t>(std::ssize(path), 1 + site.below(48)));
        if (asked.corridor.size() > 2 && site.below(8) == 0)
            asked.corridor[1 + site.below(asked.corridor.size() - 2)] = 0;
        call.options = site.below(3);
        if (call.options != 0) asked.options[straight::crossings] = {call.options - 1};
    }
    return call;
}

/// The same question in other ways, each of which leaves some of the answer out.
std::vector<Call> other_ways(const Call& plain, int count, Site& site) {
    static const std::map<std::string_view, Names> optional{
        {"neighbourhood", {"parents"}}, {"height", {"height"}}, {"straight", {"flags", "refs"}},
        {"ray", {"normal", "count"}},   {"walls", {}},          {"move", {}}};
    if (!optional.contains(plain.target)) return {};
    std::vector<Call> calls;
    for (const int room : std::set{0, 1, 3, count - 1, count, count + 1}) {
        if (room < (plain.target == "move" || plain.target == "straight" ? 1 : 0)) continue;
        Call& call = calls.emplace_back(plain);
        call.room = room;
        if (call.target == "ray") {
            call.is_short_form = site.below(2) == 0;
            call.options = site.below(4);
            call.previous = site.below(2) == 0 ? 0 : subjects::to_detour(site.any_ground().ref);
            if (room == 0 && site.below(2) == 0) call.nulls = {"refs"};
            if (!call.is_short_form) continue;
        }
        // With both options, only the crossings between areas are given.
        if (call.target == "straight")
            call.options |= (call.options == 1 ? 2 * site.below(2) : 0) | 4 * site.below(2);
        for (const std::string_view name : optional.at(call.target)) {
            if (site.below(2) == 0) call.nulls.push_back(name);
        }
    }
    return calls;
}

/// One argument is made bad, in a way that stock survives. If the method does not take it, nothing changes.
Call spoilt(Call call, Site& site) {
    Question& asked = call.question;
    const float bad = std::array{NAN, INFINITY, -INFINITY}[site.below(3)];
    const dtPolyRef stale =
        site.below(2) == 0 ? ~dtPolyRef{0} : start_of(asked) ^ (dtPolyRef{1} << (8 * sizeof(dtPolyRef) - 1));
    call.is_short_form = site.below(2) == 0;
    switch (site.below(9)) {
        case 0:
            asked.start = site.below(2) * stale;
            if (!asked.corridor.empty()) asked.corridor[0] = asked.start;
            break;
        case 1: xyz(asked.centre)[site.below(3)] = bad; break;
        case 2: xyz(asked.end)[site.below(3)] = bad; break;
        case 3: asked.radius = site.below(2) == 0 ? bad : -1; break;
        case 4: call.room = -static_cast<int>(site.below(2)); break;
        case 5:
            call.previous = stale;
            if (!asked.corridor.empty()) asked.corridor.back() = stale;
            break;
        case 6: asked.corridor.clear(); break;
        default:
            static const std::map<std::string_view, Names> required{
                {"neighbourhood", {"centre", "filter", "count"}},
                {"walls", {"filter", "segments", "count"}},
                {"distance", {"centre", "filter", "distance", "position", "normal"}},
                {"move", {"centre", "end", "filter", "position", "refs", "count"}},
                {"height", {"centre"}},
                {"straight", {"centre", "end", "path", "count"}},
                {"ray", {"centre", "end", "filter", "hit"}},
                {"boundary", {"filter"}}};
            call.nulls = {required.at(call.target)[site.below(required.at(call.target).size())]};
    }
    call.is_short_form &= call.target == "ray";
    return call;
}

class Agreement : public testing::TestWithParam<const char*> {};

TEST_P(Agreement, ADifferenceIsANamedFaultOfStocks) {
    on_every_site(400, [](Site& site, Tally& tally) {
        const auto ask_both = [&](const Call& call) {
            for (const Side side : sides) tally.count(side, "calls");
            return Both{make(call, site, stock), make(call, site, cured)};
        };
        const auto fail = [&](const std::string& how, const Call& call, const Both& both) {
            tally.breach(cured,
                         fmt::format("differ in {}: {}", fmt::join(differences(both, call, site), ", "), how),
                         site, [&] {
                             return fmt::format("{}\nstock: {}\ncure:  {}\n{}", text_of(call),
                                                text_of(both[stock]), text_of(both[cured]), site.complaint);
                         });
        };

        const Call plain = plain_call(GetParam(), site);
        const Both whole = ask_both(plain);
        site.complaint.clear();
        const Names differing = differences(whole, plain, site);
        if (!differing.empty()) {
            const std::string_view stocks = site.verdict(stock, plain.target, plain.question);
            const std::string_view cures = site.verdict(cured, plain.target, plain.question);
            const bool is_named = check::find_cause(stocks) != nullptr && check::find_cause(stocks)->known &&
                                  stocks != "tall-step";
            if (!is_named || cures != "right")
                return fail(fmt::format("stock is {}, the cure {}", stocks, cures), plain, whole);
            if (as_asked(whole[cured], plain) != whole[cured])
                return fail("the cure's outputs do not fit together", plain, whole);
            tally.count(stock, fmt::format("{} [{}]", stocks, fmt::join(differing, " ")));
        }

        for (const Call& call : other_ways(plain, count_of(whole[cured]), site)) {
            const Both both = ask_both(call);
            if (differences(both, call, site).empty()) continue;
            if (differing.empty() || both[cured] != as_asked(whole[cured], call))
                return fail(differing.empty() ? "only when so asked" : "not as with ample room", call, both);
        }

        const Call bad = spoilt(plain, site);
        const Both both = ask_both(bad);
        const bool is_refused =
            dtStatusFailed(status_of(both[stock])) || dtStatusFailed(status_of(both[cured]));
        if ((differing.empty() || (is_refused && both != whole)) && !differences(both, bad, site).empty())
            fail("with a bad argument", bad, both);
    });
}

INSTANTIATE_TEST_SUITE_P(Callers, Agreement,
                         testing::Values("neighbourhood", "walls", "distance", "move", "height", "straight",
                                         "ray", "boundary"),
                         [](const auto& target) { return std::string(target.param); });

}  // namespace
}  // namespace vicinity::callers

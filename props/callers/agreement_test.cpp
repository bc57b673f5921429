// Each question goes to stock and to the cure. A difference that a player could notice must be a named fault
// of stock's.

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "props/callers/differences.hpp"

namespace vicinity::callers::agreement_test {
namespace {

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
    if (target == "ray") asked.options[model::costs].emplace();
    if (target == "straight") {
        const model::Node& goal = site.any_ground();
        if (site.below(4) != 0) asked.end = site.inside(goal);
        const std::vector<dtPolyRef> path = site.find_path(cured, asked, subjects::to_detour(goal.ref));
        asked.corridor.assign(path.begin(),
                              path.begin() + std::min<std::ptrdiff_t>(std::ssize(path), 1 + site.below(48)));
        if (asked.corridor.size() > 2 && site.below(8) == 0)
            asked.corridor[1 + site.below(asked.corridor.size() - 2)] = 0;
        call.options = site.below(3);
        if (call.options != 0) asked.options[model::crossings] = {call.options - 1};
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

/// Whether stock's answer in a short buffer is not the start of its whole answer, by a fault that has a name.
std::string_view fault_of_short_buffer(const Call& call, const Outputs& stocks, const Outputs& whole) {
    if (call.target == "ray" && dtStatusDetail(status_of(stocks), DT_PARTIAL_RESULT)) return "ray-cut-short";
    if (call.target != "straight") return "";
    if (count_of(stocks) > call.room) return "buffer-overrun";
    Outputs due = as_asked(whole, call);
    for (const std::string_view name : {"flags", "refs"}) {
        if (due.contains(name) && stocks.contains(name)) due[name].back() = stocks.at(name).back();
    }
    if (dtStatusDetail(status_of(due), DT_PARTIAL_RESULT)) due["status"] = stocks.at("status");
    return due == stocks ? "quirk: the point that fills the buffer is left unfinished" : "";
}

/// A move whose polygons do not fit may end elsewhere, and says so. So it is judged anew.
std::string explain_short_move(Both both, const Call& call, Site& site) {
    if (status_of(both[cured]) != (DT_SUCCESS | DT_BUFFER_TOO_SMALL)) return "";
    Question short_question = call.question;
    short_question.max_results = call.room;
    if (count_of(both[cured]) < call.room) both[cured]["status"] = {DT_SUCCESS};
    both[stock]["status"] = both[cured]["status"];
    const bool has_leftover = std::ssize(both[cured]["refs"]) <= call.room &&
                              std::ssize(both[cured]["refs"]) > count_of(both[cured]);
    if (has_leftover) both[cured]["refs"].resize(count_of(both[cured]));
    std::string name = differences(both, call, site).empty() ? "move-cut-short" : explain(both, call, site);
    if (name.empty() && Site::is_right(site.verdict(cured, "move", short_question)) &&
        apart(point_in(both[stock]["position"]), point_in(both[cured]["position"])) <=
            site.noticeable(call.question))
        name = "tie: a short list ends on another floor, as near";
    return name.empty() || !has_leftover ? name : name + ", and the cure leaves a ref past its count";
}

class Agreement : public testing::TestWithParam<const char*> {};

TEST_P(Agreement, ADifferenceIsANamedFaultOfStocks) {
    on_every_site(400, [](Site& site, Tally& tally) {
        const auto ask_both = [&](const Call& call) {
            for (const Side side : sides) tally.count(side, "calls");
            return make_both(call, site);
        };
        const auto is_named = [&](std::string_view name, std::string_view how, const Call& call,
                                  const Both& both) {
            if (!name.empty()) {
                tally.count(stock, std::string(name));
                return true;
            }
            tally.fail(fmt::format("differ {} in {}", how, fmt::join(differences(both, call, site), ", ")),
                       site, text_of(call, both));
            return false;
        };

        const Call plain = plain_call(GetParam(), site);
        const Both whole = ask_both(plain);
        const bool is_alike = differences(whole, plain, site).empty();
        if (!is_alike && !is_named(explain(whole, plain, site), "with ample room", plain, whole)) return;

        for (const Call& call : other_ways(plain, count_of(whole[cured]), site)) {
            const Both both = ask_both(call);
            const bool is_as_due = both[cured] == as_asked(whole[cured], call);
            if (differences(both, call, site).empty() || (is_as_due && !is_alike)) continue;
            std::string name;
            if (call.target == "move" && call.room < count_of(whole[cured])) {
                name = explain_short_move(both, call, site);
            } else if (is_as_due) {
                name = fault_of_short_buffer(call, both[stock], whole[stock]);
            }
            if (!is_named(name, "when asked for less", call, both)) return;
        }

        const Call bad = spoilt(plain, site);
        const Both both = ask_both(bad);
        const bool is_refused =
            dtStatusFailed(status_of(both[stock])) || dtStatusFailed(status_of(both[cured]));
        if (is_refused && both != whole && !differences(both, bad, site).empty())
            is_named(bad.target == "height" && dtStatusSucceed(status_of(both[cured])) && !is_alike
                         ? "rim-refused"
                         : "",
                     "at a bad argument", bad, both);
    });
}

INSTANTIATE_TEST_SUITE_P(Callers, Agreement,
                         testing::Values("neighbourhood", "walls", "distance", "move", "height", "straight",
                                         "ray", "boundary"),
                         [](const auto& target) { return std::string(target.param); });

}  // namespace
}  // namespace vicinity::callers::agreement_test

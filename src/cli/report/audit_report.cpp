#include "cli/report/audit_report.hpp"

#include <numeric>

#include <fmt/format.h>

#include "harness/check/runner.hpp"
#include "harness/draw/markup.hpp"

namespace vicinity::report {

using draw::counted;
using draw::grouped;
using draw::share;

void Lines::add(std::uint64_t line) {
    if (std::FILE* const made = file_ ? nullptr : std::tmpfile()) file_.reset(made, std::fclose);
    if (!file_ || std::fwrite(&line, sizeof line, 1, file_.get()) != 1)
        throw std::runtime_error("the numbers of the lines could not be written to a temporary file");
    ++size_;
}

void Lines::all_of(const std::function<bool(std::uint64_t)>& visit) const {
    if (!file_) return;
    if (std::fseek(file_.get(), 0, SEEK_SET) != 0)
        throw std::runtime_error("the numbers of the lines could not be read from a temporary file");
    for (std::uint64_t line = 0; std::fread(&line, sizeof line, 1, file_.get()) == 1;)
        if (!visit(line)) return;
}

std::string Lines::in_words() const {
    std::vector<std::uint64_t> first;
    all_of([&first](std::uint64_t line) { return first.emplace_back(line) != 0 && first.size() < 10; });
    return fmt::format("line{} {}{}", size_ == 1 ? "" : "s", fmt::join(first, ", "),
                       size_ > first.size() ? " and " + grouped(size_ - first.size()) + " more" : "");
}

void Place::count(std::size_t query, std::uint32_t times) {
    asked.resize(std::max(asked.size(), query + 1));
    asked[query] += times;
}

void Place::add(Wrong more) {
    const auto known = std::ranges::find_if(
        wrong, [&](const Wrong& each) { return each.query == more.query && each.cause == more.cause; });
    if (known == wrong.end()) return wrong.push_back(std::move(more));
    more.count = known->count += more.count;
    if (more.harm > known->harm) *known = std::move(more);
}

Tally Place::tally() const {
    Tally all{std::accumulate(asked.begin(), asked.end(), std::uint64_t{0})};
    for (const Wrong& each : wrong) all.wrong += each.count;
    return all;
}

Tally AuditReport::even() const {
    return std::transform_reduce(by_query.begin(), by_query.end(), Tally{}, std::plus(),
                                 std::mem_fn(&AuditedQuery::even));
}

Tally AuditReport::aimed() const {
    return std::transform_reduce(by_query.begin(), by_query.end(), Tally{}, std::plus(),
                                 std::mem_fn(&AuditedQuery::aimed));
}

const AuditedQuery& AuditReport::query_of(const Finding& finding) const {
    return by_query.at(std::ranges::find(by_query, finding.query, &AuditedQuery::name) - by_query.begin());
}

std::vector<std::string> verdict_of(const AuditReport& report) {
    if ((report.even() + report.aimed()).queries == 0) return {"No answer was checked."};
    if (report.wrong == 0 && report.is_filtered_out)
        return {"The filter let next to nothing through, so the answers show nothing."};
    std::vector<std::string> said;
    const auto say = [&](const Tally& tally, std::string_view what, std::string_view end) {
        if (tally.queries == 0) return;
        said.push_back(fmt::format(
            "{} of {}{} {} a wrong answer{}{}.", tally.wrong == 0 ? "None" : grouped(tally.wrong),
            counted(tally.queries, what), end, tally.wrong <= 1 ? "gets" : "get",
            tally.wrong == 0 ? "" : " (" + share(tally.wrong, tally.queries) + ")",
            tally.wrong == 0 && !report.unchecked.empty() ? ", in the part that was checked" : ""));
    };
    say(report.even(), report.log ? "call" : "evenly spread question", "");
    say(report.aimed(), "question", " aimed at corners, seams and rims");
    if (!report.log) return said;
    std::uint64_t changed = 0;
    for (const AuditedQuery& query : report.by_query) changed += query.cure_changes;
    said.push_back(fmt::format("The cure would change {} ({}).", counted(changed, "answer"),
                               share(changed, report.queries)));
    return said;
}

std::vector<Remark> remarks_on(const Routes& routes) {
    std::vector<Remark> remarks(3);
    remarks[0].text = fmt::format(
        "Of {}, {} ({}) are over 5% longer than the shortest that was found. On average they are {:.1f}% "
        "longer.",
        counted(routes.measured, "path"), grouped(routes.too_long), share(routes.too_long, routes.measured),
        100 * (routes.mean_ratio - 1));
    for (const auto& [start, from, to, length, shortest] : routes.worst)
        remarks[0].places.emplace_back(start, from,
                                       fmt::format("{:.4g} where {:.4g} will do, from {} to {}", length,
                                                   shortest, check::spelt(from), check::spelt(to)));
    remarks[1].text = fmt::format(
        "With {} nodes, {} of {} to a goal that can be reached ({}) run out. {} would do for 99% of them, "
        "and {} for all.",
        grouped(routes.nodes), grouped(routes.out_of_nodes), counted(routes.reachable, "path"),
        share(routes.out_of_nodes, routes.reachable), grouped(routes.nodes_for_most),
        grouped(routes.nodes_for_all));
    double lost = 0;
    for (const auto& [polygon, place, polygons, area] : routes.islands) {
        lost += area;
        if (remarks[2].places.size() < 5)
            remarks[2].places.emplace_back(
                polygon, place,
                fmt::format("{} with an area of {:.4g}, at {}", counted(polygons, "polygon"), area,
                            check::spelt(place)));
    }
    remarks[2].text =
        routes.islands.empty()
            ? "All the ground can be reached from its largest part."
            : fmt::format("{}, with {:.3g}% of the ground, cannot be reached from its largest part.",
                          counted(routes.islands.size(), "island"),
                          routes.area > 0 ? 100 * lost / routes.area : 0);
    if (routes.nodes_for_all == 0) remarks.erase(remarks.begin() + 1);  // only a Detour shows its nodes
    return remarks;
}

}  // namespace vicinity::report

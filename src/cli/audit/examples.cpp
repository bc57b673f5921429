#include <tuple>

#include <fmt/format.h>

#include "cli/audit/audit.hpp"
#include "harness/draw/canvas.hpp"
#include "harness/subjects/convert.hpp"

namespace vicinity::audit {
namespace {

constexpr std::size_t worst_kept = 4096;

void keep_worst(std::vector<Examples::WrongAnswer>& answers) {
    std::ranges::sort(answers, {}, [](const auto& answer) { return std::pair(-answer.harm, answer.order); });
    answers.resize(std::min(answers.size(), worst_kept));
}

}  // namespace

report::Finding blank_finding(const check::Target& target, const check::Cause& cause,
                              const Options& options) {
    return {.cause = std::string(cause.name),
            .meaning = std::string(cause.meaning),
            .cure = std::string(cause.cure),
            .accepted = options.accepted.contains(&cause, target.name),
            .query = std::string(target.name)};
}

bool wants_example(const report::Finding& finding, const model::Point& place, const Options& options) {
    return finding.examples.size() < examples_per_cause &&
           std::ranges::none_of(
               finding.examples,
               [&](const report::Example& other) {
                   return (spot_of(place) - spot_of(other.centre)).length() <= 2 * options.question.radius;
               });
}

report::Example example_of(const LoadedBlock& block, const check::Target& target,
                           const subjects::Subject& subject, check::Judgement judged,
                           const Options& options) {
    const subjects::Numbering& numbering = block.loaded.numbering;
    report::Example example{numbering.to_file(judged.question.start), judged.question.centre};
    if (target.query->arguments.needs_goal) example.end = judged.question.end;
    example.function = judged.failure ? judged.failure->function : judged.method();
    if (judged.failure &&
        (options.for_page || judged.failure->cause == &check::crash || judged.failure->cause == &check::hang))
        example.case_text = CaseCutter{block.level, numbering, target, subject}.around_answer(judged);
    model::Graph shown = options.for_page ? block.graph() : model::Graph{};
    numbering.to_file(shown);
    judged.renumber([&numbering](model::Ref ref) { return numbering.to_file(ref); });
    const auto show = [&](const model::Answer& one) -> report::ShownAnswer {
        const auto draw = [&] { return options.for_page ? judged.draw(shown, &one == &judged.actual) : ""; };
        return {one.polygons.size() + one.found.size(), describe(one, target.query->gives), draw(),
                draw::narrow(draw)};
    };
    example.expected = show(judged.ruling.expected);
    example.actual = show(judged.actual);
    example.difference = what_differs(judged);
    example.options = options_for(target, judged.question);
    return example;
}

void add_example(report::Finding& finding, report::Example example) {
    if (!example.case_text.empty()) {
        example.case_file = fmt::format(
            "{}{}-{}.case", finding.query == check::default_query().name ? "" : finding.query + "-",
            finding.cause, finding.examples.size() + 1);
    }
    if (finding.examples.empty()) finding.function = example.function;
    finding.examples.push_back(std::move(example));
}

void rank(std::vector<report::Finding>& findings) {
    std::ranges::sort(findings, {}, [](const report::Finding& finding) {
        return std::tuple(~finding.even, ~finding.count, finding.cause, finding.query);
    });
}

void Examples::add(const check::Target& query, const check::Cause& cause, const WrongAnswer& answer,
                   bool is_even) {
    Group& group = groups_[{&query, &cause}];
    ++group.count;
    group.even += is_even ? 1 : 0;
    group.worst.push_back(answer);
    if (group.worst.size() == 2 * worst_kept) keep_worst(group.worst);
}

void Examples::add_faults_of_loading(const LoadedBlock& block, const Spread& spread) {
    const auto add = [&](const check::Cause* cause, model::Ref polygon, const std::string& what) {
        if (block.owns(polygon) && spread.reaches(block.loaded.numbering.to_file(polygon)))
            faults_.push_back({cause, block.block.all[block.tile_of(polygon)],
                               block.loaded.numbering.to_file(polygon), what});
    };
    for (const auto& [tile, crash] : block.loaded.crashes)
        add(check::failure_of(crash).cause, block.loaded.numbering.tile_ref(tile), crash.what());
    for (std::size_t i = 0; i < block.links.causes.size(); ++i) {
        // A link that should not be there sends paths through walls, even if it spoils no answer here.
        // The drop-in is not blamed for it, since it never follows one.
        const check::Cause* const cause = block.links.causes[i];
        if (!cause->known || (cause == &check::false_link && block.loaded.world->traits().stock_queries()))
            add(cause, block.links.verdict.faults[i].from, block.links.verdict.faults[i].message);
    }
}

report::Example Examples::ask_again(const Key& key, const WrongAnswer& answer, const Means& means) {
    const check::Target* const target = key.first;
    const LoadedBlock& block = means.block_with(answer.tile, target->query->searching.has_value());
    const subjects::Numbering& numbering = block.loaded.numbering;
    check::Runner runner(*target, *block.loaded.world);
    runner.use_links(block.links, means.options.noticeable.value_or(0));
    model::Question question =
        question_at(numbering.to_subject(answer.start), answer.probe, runner.query, means.options);
    question.goal = numbering.to_subject(question.goal);
    return example_of(block, *target, means.subject, runner.judge(question, false), means.options);
}

report::Example Examples::load_again(const FaultOfLoading& fault, const Means& means) {
    const LoadedBlock& block = means.block_with(fault.tile, false);
    const std::size_t tile = block.tile_of(block.loaded.numbering.to_subject(fault.polygon));
    const std::vector<Vec3>& vertices = block.level.tiles[tile].tile.vertices;
    report::Example example{fault.polygon, subjects::to_model(vertices.empty() ? Vec3{} : vertices.front())};
    example.function = "addTile";
    if (means.options.for_page || !fault.cause->known)
        example.case_text =
            CaseCutter{block.level, block.loaded.numbering, means.first_query, means.subject}.around_tile(
                tile, *fault.cause);
    return example;
}

std::vector<report::Finding> Examples::finish(const Means& means) {
    std::map<Key, report::Finding> findings;
    const auto finding_of = [&](const Key& key) -> report::Finding& {
        return findings.try_emplace(key, blank_finding(*key.first, *key.second, means.options)).first->second;
    };

    // The examples are the worst answers that lie out of each other's reach.
    for (auto& [key, group] : groups_) {
        report::Finding& finding = finding_of(key);
        finding.count = group.count;
        finding.even = group.even;
        keep_worst(group.worst);
        for (const WrongAnswer& answer : group.worst) {
            if (wants_example(finding, answer.probe.centre, means.options))
                add_example(finding, ask_again(key, answer, means));
        }
        if (key.second == &check::false_link)
            std::erase_if(faults_,
                          [](const FaultOfLoading& fault) { return fault.cause == &check::false_link; });
    }

    std::ranges::sort(faults_, {},
                      [](const FaultOfLoading& fault) { return std::tie(fault.polygon, fault.what); });
    std::map<const check::Cause*, std::size_t> met;
    for (const FaultOfLoading& fault : faults_) {
        report::Finding& finding = finding_of({&means.first_query, fault.cause});
        ++finding.count;
        if (++met[fault.cause] > examples_per_cause) continue;
        finding.meaning += " In loading: " + fault.what + ".";
        add_example(finding, load_again(fault, means));
    }

    std::vector<report::Finding> ranked;
    ranked.reserve(findings.size());
    for (auto& [key, finding] : findings) ranked.push_back(std::move(finding));
    rank(ranked);
    return ranked;
}

}  // namespace vicinity::audit

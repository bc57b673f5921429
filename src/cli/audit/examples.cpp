#include <tuple>

#include <fmt/format.h>

#include "cli/audit/audit.hpp"
#include "harness/subjects/convert.hpp"

namespace vicinity::audit {
namespace {

constexpr std::size_t examples_per_cause = 3;
constexpr std::size_t worst_kept = 4096;

void keep_worst(std::vector<Examples::WrongAnswer>& answers) {
    std::ranges::sort(answers, {}, [](const auto& answer) { return std::pair(-answer.harm, answer.order); });
    answers.resize(std::min(answers.size(), worst_kept));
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

}  // namespace

void Examples::add(const check::Target& query, const check::Cause& cause, const WrongAnswer& answer) {
    Group& group = groups_[{&query, &cause}];
    ++group.count;
    group.worst.push_back(answer);
    if (group.worst.size() == 2 * worst_kept) keep_worst(group.worst);
}

void Examples::add_faults_of_loading(const LoadedBlock& block) {
    const auto add = [&](const check::Cause* cause, model::Ref polygon, const std::string& what) {
        if (block.owns(polygon))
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

report::Example Examples::example_of(const Key& key, const WrongAnswer& answer, const Means& means) {
    const auto [target, cause] = key;
    const LoadedBlock& block = means.block_with(answer.tile, target->query->searching.has_value());
    const subjects::Numbering& numbering = block.loaded.numbering;
    check::Runner runner(*target, *block.loaded.world);
    runner.use_links(block.links, means.options.noticeable.value_or(0));
    model::Question question =
        question_at(numbering.to_subject(answer.start), answer.probe, runner.query, means.options);
    question.goal = numbering.to_subject(question.goal);
    check::Judgement judged = runner.judge(question, false);

    report::Example example{answer.start, answer.probe.centre};
    if (runner.query.arguments.needs_goal) example.end = question.end;
    example.function = judged.failure ? judged.failure->function : judged.method();
    if (means.options.for_page || cause == &check::crash || cause == &check::hang)
        example.case_text = CaseCutter{block.level, numbering, *target, means.subject}.around_question(
            question, judged.polygons(), *cause);
    model::Graph shown = means.options.for_page ? block.graph() : model::Graph{};
    numbering.to_file(shown);
    judged.renumber([&numbering](model::Ref ref) { return numbering.to_file(ref); });
    const auto show = [&, parts = runner.query.gives](const model::Answer& one) -> report::ShownAnswer {
        return {one.polygons.size() + one.found.size(), describe(one, parts),
                means.options.for_page ? judged.draw(shown, &one == &judged.actual) : "",
                parts.found ? "" : fmt::format("{}", fmt::join(headline_of(one, parts), ", "))};
    };
    example.expected = show(judged.ruling.expected);
    example.actual = show(judged.actual);
    return example;
}

report::Example Examples::example_of(const FaultOfLoading& fault, const Means& means) {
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
        const auto [target, cause] = key;
        const report::Finding blank{std::string(cause->name),
                                    std::string(cause->meaning),
                                    std::string(cause->cure),
                                    0,
                                    means.options.accepted.contains(cause, target->name),
                                    {},
                                    std::string(target->name)};
        return findings.try_emplace(key, blank).first->second;
    };

    // The examples are the worst answers that lie out of each other's reach.
    for (auto& [key, group] : groups_) {
        report::Finding& finding = finding_of(key);
        finding.count = group.count;
        keep_worst(group.worst);
        for (const WrongAnswer& answer : group.worst) {
            const auto is_near = [&, place = answer.probe.centre](const report::Example& other) {
                return std::hypot(place.x - other.centre.x, place.z - other.centre.z) <=
                       2 * means.options.question.radius;
            };
            if (finding.examples.size() < examples_per_cause &&
                std::ranges::none_of(finding.examples, is_near))
                add_example(finding, example_of(key, answer, means));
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
        add_example(finding, example_of(fault, means));
    }

    std::vector<report::Finding> ranked;
    ranked.reserve(findings.size());
    for (auto& [key, finding] : findings) ranked.push_back(std::move(finding));
    std::ranges::sort(ranked, {}, [](const report::Finding& finding) {
        return std::tuple(~finding.count, finding.cause, finding.query);
    });
    return ranked;
}

}  // namespace vicinity::audit

#include "cli/audit/audit.hpp"

#include "cli/audit/flaws.hpp"
#include "cli/audit/routes.hpp"

namespace vicinity::audit {
namespace {

using generate::Probe;
using model::Ref;

/// How much of the ground a filter lets queries into.
struct Passable {
    void add(const model::Graph& graph, const model::Node& node, const model::Question& question) {
        ++polygons;
        passed += question.passes(node.flags) ? 1 : 0;
        for (const model::Link& link : node.links) {
            const model::Node& target = *graph.find(link.target);
            has_link |= !target.off_mesh;
            has_open_link |= !target.off_mesh && question.passes(node.flags) && question.passes(target.flags);
        }
    }

    /// Under a tenth, or no two neighbours.
    bool is_next_to_nothing() const { return 10 * passed < polygons || (has_link && !has_open_link); }

    std::size_t polygons = 0;
    std::size_t passed = 0;
    bool has_link = false;
    bool has_open_link = false;
};

struct Audit {
    const io::Level& level;
    Queries queries;
    const subjects::Subject& subject;
    Options options;
    report::AuditReport report{level.name, std::string(subject.traits().name), options.question.radius};
    std::vector<std::atomic<std::size_t>> hangs = decltype(hangs)(queries.size());  ///< for each query
    Spread spread{level, options.near};
    std::size_t polygons = subjects::polygon_count(level);
    Examples examples;
    Flaws flaws;
    std::optional<RouteSurvey> survey;
    Passable passable;
    std::size_t lost_tiles = 0;
    std::size_t step = 0;
    std::size_t steps = 0;

    report::AuditReport run() {
        options.noticeable = options.noticeable.value_or(noticeable_on(level));
        double reach = 0;
        for (const check::Target* target : queries) {
            const check::Query& query = *target->query;
            report.by_query.push_back(
                {std::string(target->name),
                 {},
                 query.method,
                 query.symptom,
                 fmt::format(fmt::runtime(query.asked_for),
                             options.question.radius * (query.reach == 0 ? 1 : query.reach))});
            reach = std::max(reach, reach_of(query, options));
        }
        if (options.for_page) show_level(level, report);

        BlockCutter cutter;
        for (std::size_t i = 0; i < level.tiles.size(); ++i) cutter.add(i, level.tiles[i].tile);
        std::vector<Block> blocks = cutter.cut(reach, subject, level.options, options.block_polygons);
        const std::size_t block_count = blocks.size();
        std::erase_if(blocks, [this](const Block& block) { return !reaches(block); });
        steps = blocks.size() * queries.size();
        std::optional<LoadedBlock> loaded;
        for (const Block& block : blocks) audit(loaded.emplace(level, block, subject), block_count == 1);

        const auto block_with = [&](std::size_t tile, bool as_audited) -> const LoadedBlock& {
            const auto owns = [tile](const Block& block) {
                return std::ranges::binary_search(block.own, tile);
            };
            const Block& audited = *std::ranges::find_if(blocks, owns);
            const BlockCutter::Place place{level.tiles[tile].tile.x, level.tiles[tile].tile.y};
            const bool has_it =
                loaded && (as_audited ? loaded->block.all == audited.all : owns(loaded->block));
            return has_it ? *loaded
                          : loaded.emplace(level, as_audited ? audited : cutter.around({&place, 1}, reach),
                                           subject);
        };
        if (survey) report.routes = std::move(*survey).finish(options.nodes, 2 * options.question.radius);
        if (block_count > 1 && std::ranges::any_of(queries, [](const check::Target* target) {
                return target->query->searching.has_value();
            }))
            report.unchecked.push_back(
                fmt::format("The level is searched in {} blocks, so no path, island or random point is "
                            "judged across them.",
                            block_count));
        report.findings = examples.finish({block_with, subject, options, *queries.front()});
        for (auto& [kind, found] : flaws)
            std::erase_if(found, [this](const FoundFlaw& flaw) {
                return !spread.reaches(flaw.polygon) && !(options.near->lies_over(flaw.place) &&
                                                          options.near->meets(flaw.place.y, flaw.place.y));
            });
        std::erase_if(flaws, [](const auto& kind) { return kind.second.empty(); });
        report.flaws = list_flaws(std::move(flaws));
        list_what_was_left_out();

        return std::move(report);
    }

    bool reaches(const Block& block) const {
        if (!options.near) return true;
        return std::ranges::any_of(block.own, [this](std::size_t tile) {
            for (std::size_t i = 0; i < level.tiles[tile].tile.polygons.size(); ++i)
                if (spread.reaches(subjects::file_ref(level, tile) + i)) return true;
            return false;
        });
    }

    void audit(const LoadedBlock& block, bool is_whole) {
        for (std::size_t query = 0; query < queries.size(); ++query, ++step) audit(block, query);
        examples.add_faults_of_loading(block, spread);
        find_flaws(block, flaws);
        for (const model::Node& node : block.graph().nodes)
            if (!node.off_mesh && block.owns(node.ref) &&
                spread.reaches(block.loaded.numbering.to_file(node.ref)))
                passable.add(block.graph(), node, options.question);
        for (const auto& [tile, crash] : block.loaded.crashes) {
            if (!block.owns_tile(tile)) continue;
            ++lost_tiles;
            const auto [x, z] = corner_of_cell(block.level.tiles[tile].tile, level);
            report.missing_tiles.push_back(
                {{x, z}, {x + level.options.tile_width, z + level.options.tile_depth}});
        }

        // A whole continent's links would double the memory, and the page can do without most.
        for (const model::Node& node : block.graph().nodes) {
            if (!options.for_page || !(is_whole || node.off_mesh) || !block.owns(node.ref)) continue;
            std::vector<model::Link>& links =
                report.graph.at(block.loaded.numbering.to_file(node.ref)).links = node.links;
            for (model::Link& link : links) link.target = block.loaded.numbering.to_file(link.target);
        }
    }

    /// Those that start in the block's own tiles. They are drawn for the whole level, and `draws` gets the
    /// number of each.
    std::vector<Probe> even_probes(const LoadedBlock& block, const check::Query& query,
                                   std::vector<std::size_t>& draws) const {
        const model::Graph& graph = block.graph();
        const auto node_of = [&](Ref in_file) {
            return graph.find(block.loaded.numbering.to_subject(in_file));
        };
        const bool has_pairs = query.arguments.needs_goal;
        const std::uint64_t count = options.sample != 0 ? options.sample
                                    : !options.near     ? 1000
                                    : has_pairs         ? 200
                                                        : 2000;
        std::vector<Probe> probes =
            has_pairs ? query.sample(graph,
                                     options.near
                                         ? count
                                         : count * block.block.polygons / std::max<std::size_t>(polygons, 1),
                                     options.seed, 0)
                      : std::vector<Probe>();
        if (has_pairs && !options.near) {
            std::erase_if(probes,
                          [&](const Probe& probe) { return !block.owns(graph.nodes[probe.node].ref); });
            return probes;
        }
        const std::vector<Probe> pairs = std::exchange(probes, {});
        const std::vector<Spread::Drawn> all =
            spread.draw(count, options.seed, options.question.radius * query.reach);
        for (std::size_t i = 0; i < all.size(); ++i) {
            const model::Node* const node = node_of(all[i].polygon);
            if (node == nullptr || !block.owns(node->ref) || (has_pairs && i >= pairs.size())) continue;
            Probe& probe = probes.emplace_back(
                Probe{static_cast<std::size_t>(node - graph.nodes.data()), all[i].centre, all[i].end});
            draws.push_back(i);
            if (!has_pairs) continue;
            // Half of the paths stay near, and half lead anywhere.
            const Spread::Drawn& other = all[(i + 1) % all.size()];
            const model::Node* const goal = i % 2 == 0 ? node_of(other.polygon) : nullptr;
            probe.end = goal != nullptr ? other.centre : pairs[i].end;
            probe.goal = goal != nullptr ? goal->ref : pairs[i].goal;
        }
        return probes;
    }

    std::vector<Probe> aimed_probes(const LoadedBlock& block, const check::Query& query) const {
        if (options.sample != 0 || query.arguments.needs_goal) return {};
        const model::Graph& graph = block.graph();
        std::vector<Probe> probes =
            query.probes != nullptr ? query.probes(graph, options.question)
                                    : query.searching->probes(*block.links.linker, graph, options.question);
        std::erase_if(probes, [&](const Probe& probe) {
            return !block.owns(graph.nodes[probe.node].ref) ||
                   (options.near &&
                    !(spread.reaches(block.loaded.numbering.to_file(graph.nodes[probe.node].ref)) &&
                      options.near->lies_over(probe.centre)));
        });
        return probes;
    }

    void audit(const LoadedBlock& block, std::size_t number) {
        const check::Target& target = *queries[number];
        std::vector<std::size_t> draws;
        std::vector<Probe> probes = even_probes(block, *target.query, draws);
        const std::size_t even = probes.size();
        std::ranges::copy(aimed_probes(block, *target.query), std::back_inserter(probes));
        std::vector<Mark> marks = ask_everywhere(block, target, probes, options, hangs[number],
                                                 [this](std::uint64_t done, std::uint64_t all) {
                                                     if (options.progress)
                                                         options.progress(step * all + done, steps * all);
                                                 });

        if (target.query->arguments.needs_goal) (survey ? *survey : survey.emplace()).add_islands(block);
        for (std::size_t i = 0; i < probes.size(); ++i) {
            auto& [asked, abstained, harm, cause, route, words] = marks[i];
            if (route) survey->add(block, probes[i], *route);
            if (!asked) continue;
            const Ref start = block.graph().nodes[probes[i].node].ref;
            const Ref in_file = block.loaded.numbering.to_file(start);
            (i < even ? report.by_query[number].even : report.by_query[number].aimed).count(cause != nullptr);
            ++report.queries;
            report.abstained += abstained ? 1 : 0;
            if (options.for_page) report.places[in_file].count(number);
            if (cause == nullptr) continue;
            ++report.wrong;
            if (options.for_page)
                report.places[in_file].add(
                    {number, cause->name, 1, harm, probes[i].centre, std::move(words)});
            Probe probe = probes[i];
            probe.goal = block.loaded.numbering.to_file(probe.goal);
            examples.add(target, *cause,
                         {harm, i < draws.size() ? std::pair{~Ref{0}, draws[i]} : std::pair{in_file, i},
                          block.block.all[block.tile_of(start)], in_file, probe},
                         i < even);
        }
    }

    void list_what_was_left_out() {
        std::vector<std::string>& unchecked = report.unchecked;
        const std::size_t tiles = level.tiles.size() + level.skipped.size();
        if (!level.skipped.empty()) {
            unchecked.push_back(fmt::format("{} of {} tiles could not be read. The first: {}",
                                            level.skipped.size(), tiles, level.skipped[0].message));
        }
        if (lost_tiles != 0)
            unchecked.push_back(
                fmt::format("{} of {} tiles failed to load into {}.", lost_tiles, tiles, report.subject));
        const auto is_filtered = [](const check::Target* target) { return target->query->arguments.filter; };
        if (passable.passed != passable.polygons && std::ranges::any_of(queries, is_filtered)) {
            unchecked.push_back(
                fmt::format("{} of {} polygons have no flags, so the filter lets no query into them.",
                            passable.polygons - passable.passed, passable.polygons));
            report.is_filtered_out = passable.is_next_to_nothing();
        }
        for (std::size_t i = 0; i < queries.size(); ++i)
            if (hangs[i] >= most_hangs)
                unchecked.push_back(fmt::format("The audit of {} stopped early, after {} hangs.",
                                                queries[i]->name, most_hangs));
        if (options.sample != 0)
            report.not_asked.emplace_back(
                "No question was aimed at corners, seams or rims. Audit without --sample to ask those too.");
        if (options.near)
            report.not_asked.push_back(fmt::format(
                "Only the ground within {} of {} was asked. Audit without --near for the whole level.",
                options.near->radius, check::spelt(options.near->centre)));
        report.settings = {
            {"Radius", fmt::format("{}", options.question.radius)},
            {"Results", options.question.max_results == model::unlimited
                            ? "room for all"
                            : fmt::format("up to {}", options.question.max_results)},
            {"Asked", options.sample == 0
                          ? fmt::format("at random points from seed {}, and at aimed ones", options.seed)
                          : fmt::format("at {} random points, from seed {}", options.sample, options.seed)},
            {"Tolerance", fmt::format("{}", level.options.tolerance)},
            {"Least error that counts", fmt::format("{:.3g}", options.noticeable.value_or(0))}};
    }
};

}  // namespace

report::AuditReport run_audit(const io::Level& level, Queries queries, const subjects::Subject& subject,
                              const Options& options) {
    return Audit{level, queries, subject, options}.run();
}

}  // namespace vicinity::audit

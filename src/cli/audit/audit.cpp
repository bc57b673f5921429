#include "cli/audit/audit.hpp"

#include "cli/audit/flaws.hpp"
#include "cli/audit/routes.hpp"
#include "harness/subjects/convert.hpp"

namespace vicinity::audit {
namespace {

using generate::Probe;
using model::Ref;

/// A twelfth of an agent's radius, which is 5 cm for a person.
float noticeable_on(const io::Level& level) {
    float least = std::numeric_limits<float>::infinity();
    for (const io::StoredTile& stored : level.tiles)
        if (!stored.tile.polygons.empty()) least = std::min(least, stored.tile.walkable_radius);
    return std::isinf(least) ? 0 : least / 12;
}

/// In the file's refs.
model::Graph unlinked_graph(const io::Level& level) {
    model::Graph graph;
    graph.nodes.reserve(subjects::polygon_count(level));
    for (std::size_t i = 0; i < level.tiles.size(); ++i) {
        const Tile& tile = level.tiles[i].tile;
        Ref ref = subjects::file_ref(level, i);
        for (const Tile::Polygon& polygon : tile.polygons) {
            model::Outline corners(polygon.corner_count);
            for (std::size_t corner = 0; corner < corners.size(); ++corner)
                corners[corner] = subjects::to_model(tile.vertices[polygon.vertices[corner]]);
            graph.nodes.push_back({ref++, std::move(corners), polygon.flags, polygon.off_mesh});
        }
    }
    std::ranges::sort(graph.nodes, {}, &model::Node::ref);
    return graph;
}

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
        if (options.for_page || options.sample != 0) report.graph = unlinked_graph(level);
        if (options.for_page) report.tallies.resize(report.graph.nodes.size());

        const BlockCutter cutter(level, reach);
        const std::vector<Block> blocks = cutter.cut(subject, options.block_polygons);
        steps = blocks.size() * queries.size();
        std::optional<LoadedBlock> loaded;
        for (const Block& block : blocks) audit(loaded.emplace(level, block, subject), blocks.size() == 1);

        const auto block_with = [&](std::size_t tile, bool as_audited) -> const LoadedBlock& {
            const auto owns = [tile](const Block& block) {
                return std::ranges::binary_search(block.own, tile);
            };
            const Block& audited = *std::ranges::find_if(blocks, owns);
            const bool has_it =
                loaded && (as_audited ? loaded->block.all == audited.all : owns(loaded->block));
            return has_it ? *loaded
                          : loaded.emplace(level, as_audited ? audited : cutter.around(tile), subject);
        };
        if (survey) report.routes = std::move(*survey).finish(options.nodes, 2 * options.question.radius);
        if (blocks.size() > 1 && std::ranges::any_of(queries, [](const check::Target* target) {
                return target->query->searching.has_value();
            }))
            report.unchecked.push_back(
                fmt::format("The level is searched in {} blocks, so no path, island or random point is "
                            "judged across them.",
                            blocks.size()));
        report.findings = examples.finish({block_with, subject, options, *queries.front()});
        report.flaws = list_flaws(std::move(flaws));
        list_what_was_left_out();
        if (!options.for_page) report.graph = {};
        return std::move(report);
    }

    void audit(const LoadedBlock& block, bool is_whole) {
        for (std::size_t query = 0; query < queries.size(); ++query, ++step) audit(block, query);
        examples.add_faults_of_loading(block);
        find_flaws(block, flaws);
        for (const model::Node& node : block.graph().nodes)
            if (!node.off_mesh && block.owns(node.ref)) passable.add(block.graph(), node, options.question);
        for (const auto& [tile, crash] : block.loaded.crashes) lost_tiles += block.owns_tile(tile) ? 1 : 0;

        // A whole continent's links would double the memory, and the page can do without most.
        for (const model::Node& node : block.graph().nodes) {
            if (!options.for_page || !(is_whole || node.off_mesh) || !block.owns(node.ref)) continue;
            std::vector<model::Link>& links = report.graph.nodes[shown_index(block, node.ref)].links =
                node.links;
            for (model::Link& link : links) link.target = block.loaded.numbering.to_file(link.target);
        }
    }

    std::size_t shown_index(const LoadedBlock& block, Ref ref) const {
        return report.graph.find(block.loaded.numbering.to_file(ref)) - report.graph.nodes.data();
    }

    /// Those that start in the block's own tiles. Random ones are drawn for the whole level, and `draws` gets
    /// the number of each.
    std::vector<Probe> probes_of(const LoadedBlock& block, const check::Query& query,
                                 std::vector<std::size_t>& draws) const {
        const model::Graph& graph = block.graph();
        const bool has_pairs = query.arguments.needs_goal;
        if (options.sample == 0 || has_pairs) {
            const std::uint64_t pairs = (options.sample == 0 ? 1000 : options.sample) * block.block.polygons /
                                        std::max<std::size_t>(subjects::polygon_count(level), 1);
            std::vector<Probe> probes =
                has_pairs ? query.sample(graph, pairs, options.seed, 0)
                : query.probes != nullptr
                    ? query.probes(graph, options.question)
                    : query.searching->probes(*block.links.linker, graph, options.question);
            std::erase_if(probes,
                          [&](const Probe& probe) { return !block.owns(graph.nodes[probe.node].ref); });
            return probes;
        }
        const std::vector<Probe> all = generate::probe_at_random(report.graph, options.sample, options.seed,
                                                                 options.question.radius * query.reach);
        std::vector<Probe> probes;
        for (std::size_t i = 0; i < all.size(); ++i) {
            const model::Node* const node =
                graph.find(block.loaded.numbering.to_subject(report.graph.nodes[all[i].node].ref));
            if (node == nullptr || !block.owns(node->ref)) continue;
            probes.push_back(
                {static_cast<std::size_t>(node - graph.nodes.data()), all[i].centre, all[i].end});
            draws.push_back(i);
        }
        return probes;
    }

    void audit(const LoadedBlock& block, std::size_t number) {
        const check::Target& target = *queries[number];
        std::vector<std::size_t> draws;
        const std::vector<Probe> probes = probes_of(block, *target.query, draws);
        const std::vector<Mark> marks = ask_everywhere(
            block, target, probes, options, hangs[number], [this](std::uint64_t done, std::uint64_t all) {
                if (options.progress) options.progress(step * all + done, steps * all);
            });

        if (target.query->arguments.needs_goal) (survey ? *survey : survey.emplace()).add_islands(block);
        for (std::size_t i = 0; i < probes.size(); ++i) {
            const auto& [asked, abstained, harm, cause, route] = marks[i];
            if (route) survey->add(block, probes[i], *route);
            if (!asked) continue;
            const Ref start = block.graph().nodes[probes[i].node].ref;
            const auto count_in = [is_wrong = cause != nullptr](auto& tally) {
                ++tally.queries;
                tally.wrong += is_wrong ? 1 : 0;
            };
            count_in(report);
            count_in(report.by_query[number].tally);
            if (options.for_page) count_in(report.tallies[shown_index(block, start)]);
            report.abstained += abstained ? 1 : 0;
            if (cause == nullptr) continue;
            const Ref in_file = block.loaded.numbering.to_file(start);
            Probe probe = probes[i];
            probe.goal = block.loaded.numbering.to_file(probe.goal);
            examples.add(target, *cause,
                         {harm, draws.empty() ? std::pair{in_file, i} : std::pair{Ref{0}, draws[i]},
                          block.block.all[block.tile_of(start)], in_file, probe});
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
        report.settings = {
            {"Radius", fmt::format("{}", options.question.radius)},
            {"Results", options.question.max_results == model::unlimited
                            ? "room for all"
                            : fmt::format("up to {}", options.question.max_results)},
            {"Asked", options.sample == 0
                          ? "from every polygon"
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

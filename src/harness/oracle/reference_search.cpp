#include "harness/oracle/reference_search.hpp"

#include <memory_resource>
#include <unordered_map>

#include "harness/oracle/plane.hpp"
#include "harness/oracle/portal.hpp"

namespace vicinity::oracle {
namespace {

using namespace model;

/// Polygons accepted one after another lie close together, so each run of this many shares a box.
constexpr std::size_t run_length = 32;

}  // namespace

struct ReferenceSearch::State {
    /// What is kept beside each node of the graph.
    struct Note {
        Box box;
        std::size_t first_target = 0;
        std::uint64_t closed_in_search = 0;
    };

    /// Those of a run of nodes, made when a search first comes there: each thread of an audit sees few.
    struct Page {
        static constexpr std::size_t length = 16;
        std::array<Note, length> notes;
        std::vector<const Node*> targets;  ///< of every link, each looked up when first walked
    };

    const model::Graph& graph;
    float tolerance;
    std::vector<std::unique_ptr<Page>> pages;
    std::pmr::monotonic_buffer_resource arena;
    std::pmr::unordered_map<std::uint64_t, bool> known_pairs{&arena};

    std::uint64_t search = 0;
    std::size_t closed_count = 0;
    std::vector<const Node*> accepted;
    std::vector<Box> run_boxes;
    std::vector<Found> found;
    std::vector<Visit> visits;

    State(const model::Graph& searched, float least_tolerance) : graph(searched), tolerance(least_tolerance) {
        pages.resize(graph.nodes.size() / Page::length + 1);
        accepted.reserve(run_length);
        found.reserve(run_length);
        visits.reserve(4 * run_length);
    }

    std::uint64_t index(const Node& node) const { return &node - graph.nodes.data(); }
    Note& note(const Node& node) { return page(node).notes[index(node) % Page::length]; }

    Page& page(const Node& node) {
        std::unique_ptr<Page>& made = pages[index(node) / Page::length];
        if (made) return *made;
        made = std::make_unique<Page>();
        const std::size_t first = index(node) - index(node) % Page::length;
        std::size_t links = 0;
        for (std::size_t i = first; i < std::min(first + Page::length, graph.nodes.size()); ++i) {
            made->notes[i - first] = {Box(graph.nodes[i].corners), links};
            links += graph.nodes[i].links.size();
        }
        made->targets.resize(links);
        return *made;
    }

    const Node* target(const Node& from, std::size_t link) {
        const Node*& node = page(from).targets[note(from).first_target + link];
        if (node == nullptr) node = graph.find(from.links[link].target);
        return node;
    }

    bool overlap(const Node& a, const Node& b) {
        if (!note(a).box.meets(note(b).box)) return false;
        const std::uint64_t key =
            std::min(index(a), index(b)) * graph.nodes.size() + std::max(index(a), index(b));
        const auto [pair, is_new] = known_pairs.try_emplace(key);
        if (is_new)
            pair->second = overlaps(a.corners, b.corners, pair_tolerance(a.corners, b.corners, tolerance));
        return pair->second;
    }

    const Node* earliest_overlapped(const Node& node) {
        for (std::size_t run = 0; run < run_boxes.size(); ++run) {
            if (!run_boxes[run].meets(note(node).box)) continue;
            const std::size_t end = std::min(accepted.size(), (run + 1) * run_length);
            for (std::size_t i = run * run_length; i < end; ++i) {
                if (overlap(node, *accepted[i])) return accepted[i];
            }
        }
        return nullptr;
    }

    void accept(const Node& node, model::Ref parent) {
        if (accepted.size() % run_length == 0) run_boxes.emplace_back();
        for (const model::Point& corner : node.corners) run_boxes.back().include(corner);
        accepted.push_back(&node);
        found.push_back({node.ref, parent});
    }

    /// Rules 4 and 5.
    Outcome admit(const Question& question, const Node& node, Visit& visit) {
        if (closed_count >= question.max_nodes) return Outcome::no_node;
        ++closed_count;
        note(node).closed_in_search = search;
        if (const Node* under = earliest_overlapped(node)) {
            visit.under = under->ref;
            return Outcome::overlaps;
        }
        if (accepted.size() >= question.max_results) return Outcome::no_room;
        accept(node, visit.from);
        return Outcome::accepted;
    }

    /// Rule 3. A target that the graph lacks has no flags, so it fails the filter.
    Outcome walk(const Question& question, const Node& from, Visit& visit) {
        const Node* node = target(from, visit.link);
        if (node == nullptr) return Outcome::filtered;
        if (note(*node).closed_in_search == search) return Outcome::closed;
        if (node->off_mesh) return Outcome::off_mesh;
        if (!question.passes(node->flags)) return Outcome::filtered;
        if (!within_reach(portal_of(from, from.links[visit.link]), question.centre, question.radius)) {
            return Outcome::too_far;
        }
        return admit(question, *node, visit);
    }

    /// Rules 1 and 2. Gives the outcome that cut the search short, or else `accepted`.
    Outcome spread(const Question& question, const Node& start) {
        ++search;
        closed_count = 0;
        accepted.clear();
        run_boxes.clear();
        found.clear();
        visits.clear();

        Visit arrival;
        if (const Outcome outcome = admit(question, start, arrival); outcome != Outcome::accepted)
            return outcome;
        std::size_t expanded = 0;
        while (expanded < accepted.size()) {
            const Node& from = *accepted[expanded++];
            for (std::uint32_t link = 0; link < from.links.size(); ++link) {
                Visit visit{from.ref, link, from.links[link].target};
                visit.outcome = walk(question, from, visit);
                visits.push_back(visit);
                if (visit.outcome == Outcome::no_node || visit.outcome == Outcome::no_room)
                    return visit.outcome;
            }
        }
        return Outcome::accepted;
    }
};

ReferenceSearch::ReferenceSearch(const model::Graph& graph, float tolerance)
    : state_(std::make_unique<State>(graph, tolerance)) {}
ReferenceSearch::ReferenceSearch(ReferenceSearch&&) noexcept = default;
ReferenceSearch::~ReferenceSearch() = default;

Trace ReferenceSearch::run(const Question& question) {
    Trace trace;
    const Node* start = state_->graph.find(question.start);
    if (start == nullptr || !is_finite(question.centre) || !is_radius(question.radius)) {
        trace.answer.invalid_param = true;
        return trace;
    }
    const Outcome ending = state_->spread(question, *start);
    trace.answer.found = state_->found;
    trace.answer.buffer_too_small = ending == Outcome::no_room;
    trace.answer.out_of_nodes = ending == Outcome::no_node;
    trace.visits = state_->visits;
    return trace;
}

bool ReferenceSearch::overlap(const Node& a, const Node& b) {
    return state_->overlap(a, b);
}

}  // namespace vicinity::oracle

#include "harness/subjects/detour_calls.hpp"

namespace vicinity::subjects {
namespace {

using model::Question;

class DetourCaller final : public Caller {
public:
    DetourCaller(const World& world, std::string_view query, Implementation implementation)
        : world_(world),
          mesh_(*world.adapted_mesh()),
          nodes_(implementation == Implementation::detour ? 2048 : 4),
          asker_(mesh_.make_asker(nodes_)),
          on_{mesh_.adapter} {
#ifdef VICINITY_WITH_DETOUR
        if (implementation != Implementation::detour)
            ours_ = our_queries(world, implementation, asker_.get());
        if (ours_) ours_->prepare(on_, {}, 1, false);
#endif
        call_ = find_call(*on_.call, query);
        if (call_ == nullptr) throw Unsupported("this Detour has no query '" + std::string(query) + "'");
    }

    bool can_ask(const Question& asked) const override {
        return call_->can_ask == nullptr || call_->can_ask(*on_.call, asked);
    }

    std::size_t ask_all(std::span<const Question> questions, const Variant& variant) override {
        const std::size_t batch =
            call_->searches ? 8 : 64;  // a guarded call must be short, or it counts as a hang
        prepare(questions[0], questions[0].max_results, questions[0].max_nodes, variant);
        if (ours_) ours_->prepare(on_, variant, questions[0].max_nodes, false);
        std::size_t results = 0;
        for (std::size_t first = 0; first < questions.size(); first += batch) {
            run([&] {
                for (const Question& asked :
                     questions.subspan(first, std::min(batch, questions.size() - first))) {
                    call_->make(on_, asked);
                    results += static_cast<std::size_t>(std::max(on_.count, 0));
                }
            });
        }
        return results;
    }

private:
    void begin_within(const Question& asked, std::uint32_t nodes) override {
        prepare(asked, 1, nodes, {});
        run([&] { call_->begin(on_, asked); });
    }

    model::Answer ask_within(const Question& asked, std::uint32_t room, std::uint32_t nodes,
                             const Variant& variant) override {
        prepare(asked, room, nodes, variant);
        if (ours_)
            ours_->prepare(on_, variant, std::clamp<std::size_t>(world_.polygons_ever(), 1, nodes),
                           world_.polygons_ever() <= nodes);
        run([&] {
            // Games share one query object, so a search must clear up after another.
            if (call_->searches && !on_.has_begun && on_.call->begin_path != nullptr)
                on_.call->begin_path(on_.asker, asked.goal != 0 ? asked.goal : asked.start ^ 1, asked.start,
                                     unit.data(), unit.data(), 0);
            call_->make(on_, asked);
        });
        if (on_.complaint) throw SubjectCrash(*std::exchange(on_.complaint, std::nullopt));
        return call_->read(on_, asked);
    }

    void run(auto calls) {
        if (ours_) return calls();
        guarded(calls, call_->query == "ray", {}, call_);
    }

    void prepare(const Question& asked, std::uint32_t room, std::uint32_t nodes, const Variant& variant) {
        on_.room = static_cast<int>(room);
        // Our own code has exact buffers in the other variants, unless that would make them null.
        on_.spare = !ours_ ? 1024 : variant.name.empty() || room == 0 ? 4 : 0;
        on_.with_parents = variant.parents;
        on_.count = -1;
        if (call_->searches && !ours_)
            size_pool(asked.max_nodes == model::unlimited ? std::clamp(nodes, 2048U, model::most_detour_nodes)
                                                          : asked.max_nodes);
        on_.asker = asker_.get();
        mesh_.adapter.set_filter(on_.asker, asked.include, asked.exclude,
                                 costs_of(asked).empty() ? nullptr : costs_of(asked).data());
    }

    /// `init` grows a pool, and never shrinks one.
    void size_pool(std::uint32_t nodes) {
        if (nodes < model::least_detour_nodes || nodes > model::most_detour_nodes)
            throw Unsupported("a Detour's search has from 4 to 65535 nodes, and not " +
                              std::to_string(nodes));
        if (nodes < nodes_) asker_ = mesh_.make_asker(nodes);
        if (nodes > nodes_)
            result_of("init", [&] {
                return mesh_.adapter.init_asker(asker_.get(), mesh_.handle(), static_cast<int>(nodes));
            });
        nodes_ = nodes;
    }

    static constexpr Floats unit{1, 1, 1};

    const World& world_;
    const AdaptedMesh& mesh_;
    std::uint32_t nodes_;
    Handle asker_;
    OnNavMesh on_;
    std::unique_ptr<OurQueries> ours_;
    const Call* call_ = nullptr;
};

}  // namespace

const Call* find_call(const VicinityQueries& table, std::string_view query) {
    for (const std::span<const Call> calls : {walking_calls(), searching_calls()})
        for (const Call& call : calls)
            if (call.query == query && call.is_there(table)) return &call;
    return nullptr;
}

std::unique_ptr<Caller> detour_caller(const World& world, std::string_view query,
                                      Implementation implementation) {
    auto caller = std::make_unique<DetourCaller>(world, query, implementation);
    std::vector<Variant>& others = caller->other_variants;
    if (query == "neighbourhood") others.push_back({.name = "no buffer for parents", .parents = false});
    if (implementation != Implementation::cure) return caller;
    if (query == "neighbourhood") others.push_back({"the portable path", true});
    others.push_back({.name = "growing memory", .growing_memory = true});
    return caller;
}

}  // namespace vicinity::subjects

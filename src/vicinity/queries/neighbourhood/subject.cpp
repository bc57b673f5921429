#include "vicinity/queries/neighbourhood/subject.hpp"

#include <array>

#include "vicinity/core/classic.hpp"
#include "vicinity/core/mesh/scratch_state.hpp"
#include "vicinity/core/query.hpp"
#include "vicinity/queries/neighbourhood/subject_buffers.hpp"
#include "vicinity/subjects/convert.hpp"

namespace vicinity::neighbourhood {
namespace {

using subjects::Implementation;
using subjects::to_library;

/// On a `Mesh`.
class OwnSearcher final : public Searcher {
public:
    OwnSearcher(const subjects::World& world, Implementation implementation)
        : world_(world), mesh_(*world.own_mesh()), is_classic_(implementation == Implementation::classic) {}

    std::span<const Way> ways() const override {
        return std::span(all_ways).first(is_classic_ ? 2 : all_ways.size());
    }

    Answer ask_within_limits(const Question& question, const Way& way) override {
        const std::size_t most = world_.polygons_ever();
        prepare(std::min<std::size_t>(question.max_results, most),
                std::min<std::size_t>(question.max_nodes, most), way);
        const Neighbourhood found = with_search(way, [&](auto search) { return search(question); });
        Answer answer{buffers_.read(found.count, way.parents), found.status == Status::invalid_param,
                      found.status == Status::buffer_too_small, found.status == Status::out_of_nodes};
        if (!buffers_.is_blank_at(found.count)) throw subjects::SubjectCrash("it writes past its count");
        return answer;
    }

    std::size_t ask_all(std::span<const Question> questions) override {
        const Way way{.portable = times_portable_path};
        prepare(questions[0].max_results, questions[0].max_nodes, way);
        return with_search(way, [questions](auto search) {
            std::size_t polygons = 0;
            for (const Question& question : questions) polygons += search(question).count;
            return polygons;
        });
    }

private:
    static constexpr std::array<Way, 5> all_ways{{{"the best path"},
                                                  {.name = "no buffer for parents", .parents = false},
                                                  {"the portable path", true},
                                                  {"a predicate", false, true},
                                                  {"a predicate on the portable path", true, true}}};

    void prepare(std::size_t results, std::size_t nodes, const Way& way) {
        buffers_.resize(results);
        if (is_classic_) return;
        if (std::exchange(nodes_, nodes) != nodes || !scratch_) scratch_.emplace(nodes);
        detail::ScratchState::of(*scratch_).path =
            way.portable ? detail::VectorPath::portable : detail::best_path();
    }

    /// Gives `use` the call that this way makes.
    template <class Use>
    auto with_search(const Way& way, Use use)
        -> decltype(use(std::declval<Neighbourhood (*)(const Question&)>())) {
        const std::span refs = buffers_.refs();
        const std::span parents = way.parents ? buffers_.parents() : std::span<PolyRef>();
        if (is_classic_) {
            return use([&](const Question& asked) {
                return classic::find_local_neighbourhood(mesh_, PolyRef{asked.start},
                                                         to_library(asked.centre), asked.radius,
                                                         {asked.include, asked.exclude}, refs, parents);
            });
        }
        const auto find = [&](const Question& asked, auto filter) {
            return find_local_neighbourhood(mesh_, PolyRef{asked.start}, to_library(asked.centre),
                                            asked.radius, filter, *scratch_, refs, parents);
        };
        if (!way.predicate)
            return use(
                [&](const Question& asked) { return find(asked, Filter{asked.include, asked.exclude}); });
        return use([&](const Question& asked) {
            return find(asked, [&](PolyRef ref, const Polygon& polygon) {
                const bool is_that_polygon = mesh_.polygon(ref)->corners.data() == polygon.corners.data();
                return is_that_polygon && Filter{asked.include, asked.exclude}.passes(polygon.flags);
            });
        });
    }

    const subjects::World& world_;
    const Mesh& mesh_;
    bool is_classic_;
    Buffers<PolyRef> buffers_{0};
    std::optional<Scratch> scratch_;
    std::size_t nodes_ = 0;
};

}  // namespace

Answer Searcher::ask(const Question& question, const Way& way) {
    constexpr std::uint32_t most_room = 1U << 30;
    for (Question within = question;; room_ *= 4) {
        within.max_results = std::min(question.max_results, room_);
        within.max_nodes = std::min(question.max_nodes, room_);
        Answer answer = ask_within_limits(within, way);
        const bool needs_more =
            (answer.buffer_too_small && answer.polygons.size() == room_ && room_ < question.max_results) ||
            (answer.out_of_nodes && room_ < question.max_nodes);
        if (!needs_more || room_ == most_room) return answer;
    }
}

std::unique_ptr<Searcher> make_searcher(const subjects::World& world, Implementation implementation) {
#ifdef VICINITY_WITH_DETOUR
    if (world.detour_mesh() != nullptr) return make_detour_searcher(world, implementation);
#endif
    return std::make_unique<OwnSearcher>(world, implementation);
}

std::unique_ptr<Searcher> make_searcher(const subjects::World& world) {
    return make_searcher(world, world.traits().implementation);
}

}  // namespace vicinity::neighbourhood

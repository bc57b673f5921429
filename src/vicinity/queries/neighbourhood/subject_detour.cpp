#include <array>

#include "vicinity/detour/classic.hpp"
#include "vicinity/detour/drop_in.hpp"
#include "vicinity/queries/neighbourhood/subject.hpp"
#include "vicinity/queries/neighbourhood/subject_buffers.hpp"
#include "vicinity/subjects/detour_crashes.hpp"
#include "vicinity/subjects/detour_mesh.hpp"

namespace vicinity::neighbourhood {
namespace {

using subjects::Implementation;

/// On a dtNavMesh.
class DetourSearcher final : public Searcher {
public:
    DetourSearcher(const subjects::World& world, Implementation implementation)
        : world_(world),
          implementation_(implementation),
          query_(world.detour_mesh()->make_query()),
          buffers_(implementation == Implementation::detour ? 1024 : 0) {}

    std::span<const Way> ways() const override {
        return std::span(all_ways).first(implementation_ == Implementation::drop_in ? all_ways.size() : 2);
    }

    Answer ask_within_limits(const Question& question, const Way& way) override {
        const std::size_t most = world_.polygons_ever();
        prepare(question, std::min<std::size_t>(question.max_results, most),
                std::clamp<std::size_t>(most, 1, question.max_nodes));
        dtStatus status = 0;
        int count = -1;
        with_search(way, [&](auto search) { status = search(question, count); });
        if (dtStatusSucceed(status) == dtStatusDetail(status, DT_INVALID_PARAM))
            throw subjects::SubjectCrash("its status " + std::to_string(status) +
                                         " is neither success nor a refusal");
        if (count < 0) throw subjects::SubjectCrash("it leaves its count unset");
        return {buffers_.read(static_cast<std::size_t>(count), way.parents), dtStatusFailed(status),
                dtStatusDetail(status, DT_BUFFER_TOO_SMALL), dtStatusDetail(status, DT_OUT_OF_NODES)};
    }

    std::size_t ask_all(std::span<const Question> questions) override {
        constexpr std::size_t batch = 64;  // a guarded call must be short, or it counts as a hang
        prepare(questions[0], questions[0].max_results, questions[0].max_nodes);
        std::size_t polygons = 0;
        for (std::size_t first = 0; first < questions.size(); first += batch) {
            with_search({.portable = times_portable_path}, [&](auto search) {
                for (const Question& question :
                     questions.subspan(first, std::min(batch, questions.size() - first))) {
                    int count = 0;
                    search(question, count);
                    polygons += static_cast<std::size_t>(count);
                }
            });
        }
        return polygons;
    }

private:
    using Given = detail::ScratchOf<std::dynamic_extent, detail::DetourScratch>;

    static constexpr std::array<Way, 4> all_ways{{{"the best path"},
                                                  {.name = "no buffer for parents", .parents = false},
                                                  {"the portable path", true},
                                                  {.name = "growing memory", .growing_memory = true}}};
    static constexpr std::size_t growing_nodes = 512;

    void prepare(const Question& question, std::size_t results, std::size_t nodes) {
        buffers_.resize(results);
        filter_.setIncludeFlags(question.include);
        filter_.setExcludeFlags(question.exclude);
        if (implementation_ == Implementation::drop_in && (!scratch_ || scratch_->pool.capacity() != nodes))
            scratch_.emplace(nodes);
    }

    /// Gives `use` the call that this way makes.
    template <class Use>
    void with_search(const Way& way, Use use) {
        const dtNavMesh& mesh = world_.detour_mesh()->mesh();
        const std::span refs = buffers_.refs();
        dtPolyRef* const parents = way.parents ? buffers_.parents().data() : nullptr;
        const auto use_with = [&](auto find) {
            use([&](const Question& asked, int& count) {
                const std::array centre{asked.centre.x, asked.centre.y, asked.centre.z};
                return find(subjects::to_detour(asked.start), centre.data(), asked.radius, &filter_,
                            refs.data(), parents, &count, static_cast<int>(refs.size()));
            });
        };
        if (implementation_ == Implementation::classic) {
            use_with(
                [&](auto... arguments) { return classic::find_local_neighbourhood(mesh, arguments...); });
        } else if (implementation_ == Implementation::detour) {
            subjects::guarded([&] {
                use_with([&](auto... arguments) { return query_->findLocalNeighbourhood(arguments...); });
            });
        } else {
            const detail::VectorPath path = way.portable ? detail::VectorPath::portable : detail::best_path();
            const float tolerance = world_.options().tolerance;
            const auto use_in = [&](auto memory) {
                use_with([&](auto... arguments) {
                    return find_on_detour(memory, *query_, arguments..., tolerance);
                });
            };
            // Where the nodes cannot run out, their number changes nothing.
            if (!way.growing_memory ||
                world_.polygons_ever() > std::min(scratch_->pool.capacity(), growing_nodes))
                return use_in(detail::InScratch<Given>{*scratch_, path});
            use_in(detail::GrowingMemory<growing_nodes>());
        }
    }

    const subjects::World& world_;
    Implementation implementation_;
    subjects::DetourMesh::QueryHandle query_;
    dtQueryFilter filter_;
    Buffers<dtPolyRef> buffers_;
    std::optional<Given> scratch_;
};

}  // namespace

std::unique_ptr<Searcher> make_detour_searcher(const subjects::World& world, Implementation implementation) {
    return std::make_unique<DetourSearcher>(world, implementation);
}

}  // namespace vicinity::neighbourhood

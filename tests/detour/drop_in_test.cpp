// The searches that take Detour's arguments, and our linker beside Detour's.

#include "vicinity/detour/drop_in.hpp"
#include "harness/check/runner.hpp"
#include "harness/check/target.hpp"

#include <gtest/gtest.h>

#include <array>
#include <functional>
#include <limits>

#include "harness/model/shapes.hpp"
#include "harness/subjects/convert.hpp"
#include "harness/subjects/subject.hpp"
#include "tests/detour/nav_mesh.hpp"
#include "vicinity/detour/classic.hpp"

namespace vicinity::drop_in_test {
namespace {

using Refs = std::vector<dtPolyRef>;

io::Level level_of(const model::Tile& tile) {
    return {.options = {.tile_width = 32, .tile_depth = 32}, .tiles = {{subjects::to_library(tile)}}};
}

struct Call {
    dtPolyRef start;
    const float* centre;
    float radius;
    const dtQueryFilter* filter;
    dtPolyRef* refs;
    dtPolyRef* parents;
    int* count;
    int max_results;
};
using Form = std::function<dtStatus(const Call&)>;

class DropIn : public testing::Test {
protected:
    template <class Find>
    Form form(const Find& find) {
        return [this, find](const Call& c) {
            return find(*mesh, c.start, c.centre, c.radius, c.filter, c.refs, c.parents, c.count,
                        c.max_results);
        };
    }

    /// Each kind of scratch, with this many nodes.
    template <std::size_t Nodes>
    std::vector<Form> corrected_forms() {
        const auto on = [this](const auto& scratch) {
            return this->form([scratch](auto&&... all) { return scratch->find_local_neighbourhood(all...); });
        };
        return {on(std::make_shared<detour::Scratch<Nodes>>()),
                on(std::make_shared<detour::Scratch<>>(Nodes)),
                form([](auto&&... all) { return detour::find_local_neighbourhood<Nodes>(all...); })};
    }

    std::vector<Form> every_form() {
        std::vector<Form> forms = corrected_forms<512>();
        forms.push_back(form([](auto&&... all) { return classic::find_local_neighbourhood(all...); }));
        return forms;
    }

    Call good_call() {
        count = -1;
        refs.assign(1024, 1);
        parents.assign(1024, 1);
        return {mesh.ground()[0], centre.data(), 100, &filter, refs.data(), parents.data(), &count, 1024};
    }

    Refs returned(const Refs& buffer) const { return {buffer.begin(), buffer.begin() + count}; }

    samples::NavMesh mesh{level_of(model::shapes::grid(3, 1))};
    std::array<float, 3> centre{0.5F, 0, 0.5F};
    dtQueryFilter filter;
    Refs refs;
    Refs parents;
    int count = 0;
};

TEST_F(DropIn, AnswersWithOrWithoutParents) {
    for (const Form& find : every_form()) {
        EXPECT_EQ(find(good_call()), DT_SUCCESS);
        EXPECT_EQ(returned(refs), mesh.ground());
        EXPECT_EQ(returned(parents), (Refs{0, mesh.ground()[0], mesh.ground()[1]}));

        Call call = good_call();
        call.parents = nullptr;
        EXPECT_EQ(find(call), DT_SUCCESS);
        EXPECT_EQ(returned(refs), mesh.ground());
    }
}

TEST_F(DropIn, RefusesBadArgumentsWithACountOfZero) {
    using Limits = std::numeric_limits<float>;
    static constexpr std::array nan_centre{0.0F, Limits::quiet_NaN(), 0.0F};
    const std::vector<void (*)(Call&)> mistakes{
        [](Call& c) { c.start = 0; },        [](Call& c) { c.start += 3; },
        [](Call& c) { c.centre = nullptr; }, [](Call& c) { c.centre = nan_centre.data(); },
        [](Call& c) { c.radius = -1; },      [](Call& c) { c.radius = Limits::infinity(); },
        [](Call& c) { c.filter = nullptr; }, [](Call& c) { c.refs = nullptr; },
        [](Call& c) { c.max_results = -1; }};
    for (const Form& find : every_form()) {
        for (std::size_t i = 0; i < mistakes.size(); ++i) {
            Call call = good_call();
            mistakes[i](call);
            EXPECT_EQ(find(call), DT_FAILURE | DT_INVALID_PARAM) << "mistake " << i;
            EXPECT_EQ(count, 0) << "mistake " << i;
        }
        Call call = good_call();
        call.count = nullptr;
        EXPECT_EQ(find(call), DT_FAILURE | DT_INVALID_PARAM);
    }
}

TEST_F(DropIn, FlagsAShortBufferAndStaysWithinIt) {
    for (const Form& find : every_form()) {
        for (const int room : {0, 1, 2, 3}) {
            Call call = good_call();
            call.max_results = room;
            if (room == 0) call.refs = call.parents = nullptr;
            EXPECT_EQ(find(call), DT_SUCCESS | (room < 3 ? DT_BUFFER_TOO_SMALL : 0));
            EXPECT_EQ(returned(refs), Refs(mesh.ground().begin(), mesh.ground().begin() + room));
            EXPECT_EQ(refs[room], 1U);
            EXPECT_EQ(parents[room], 1U);
        }
    }
}

TEST_F(DropIn, FlagsAScratchWithTooFewNodes) {
    const auto expect_count = [this](const std::vector<Form>& forms, int nodes) {
        for (const Form& find : forms) {
            EXPECT_EQ(find(good_call()), DT_SUCCESS | DT_OUT_OF_NODES);
            EXPECT_EQ(count, nodes);
        }
    };
    detour::Scratch<> none(0);
    expect_count({form([&](auto&&... all) { return none.find_local_neighbourhood(all...); })}, 1);
    expect_count(corrected_forms<2>(), 2);

    const samples::NavMesh large(level_of(model::shapes::grid(30, 30)));
    Call call = good_call();
    EXPECT_EQ(detour::find_local_neighbourhood(*large, large.ground()[0], call.centre, 100, &filter,
                                               call.refs, nullptr, &count, 1024),
              DT_SUCCESS | DT_OUT_OF_NODES);
    EXPECT_EQ(count, 512);
}

TEST_F(DropIn, SeesFlagsAsTheyChange) {
    filter.setExcludeFlags(2);
    for (const Form& find : every_form()) {
        for (const auto& [flags, expected] : {std::pair<std::uint16_t, int>{3, 2}, {1, 3}, {0, 2}}) {
            (*mesh).setPolyFlags(mesh.ground()[2], flags);
            EXPECT_EQ(find(good_call()), DT_SUCCESS);
            EXPECT_EQ(count, expected);
        }
    }
}

TEST_F(DropIn, PassesOverALinkWhoseRefHasBeenZeroed) {
    const dtMeshTile& tile = *(*mesh).getTileAt(0, 0, 0);
    for (unsigned i = tile.polys[1].firstLink; i != DT_NULL_LINK; i = tile.links[i].next) {
        if (tile.links[i].ref == mesh.ground()[2]) tile.links[i].ref = 0;
    }
    for (const Form& find : every_form()) {
        EXPECT_EQ(find(good_call()), DT_SUCCESS);
        EXPECT_EQ(returned(refs), (Refs{mesh.ground()[0], mesh.ground()[1]}));
        Call call = good_call();
        call.start = mesh.ground()[1];
        EXPECT_EQ(find(call), DT_SUCCESS);
        EXPECT_EQ(returned(refs), (Refs{mesh.ground()[1], mesh.ground()[0]}));
    }
}

TEST_F(DropIn, TakesATolerance) {
    model::Tile tile = model::shapes::grid(2, 1);
    tile.polygons[1].corners = model::shapes::rectangle(0.75F, 0, 2, 1).corners;
    const samples::NavMesh overlapping(level_of(tile));
    const auto ask = [&](auto... tolerance) {
        const Call call = good_call();
        const dtStatus status = detour::find_local_neighbourhood(
            *overlapping, call.start, call.centre, 9, &filter, call.refs, nullptr, &count, 2, tolerance...);
        return std::pair{status, count};
    };
    EXPECT_EQ(ask(), std::pair(DT_SUCCESS, 1));
    EXPECT_EQ(ask(0.24F), std::pair(DT_SUCCESS, 1));
    EXPECT_EQ(ask(0.25F), std::pair(DT_SUCCESS, 2));
    for (const float bad : {-1.0F, std::numeric_limits<float>::quiet_NaN()})
        EXPECT_EQ(ask(bad), std::pair(DT_FAILURE | DT_INVALID_PARAM, 0));
}

model::Graph linked_by(const char* subject, const io::Level& level) {
    const MeshOptions options = subjects::subject_named("detour").fit(level.options);
    const std::unique_ptr<subjects::World> world = subjects::subject_named(subject).make_world(options);
    for (const io::StoredTile& stored : level.tiles) EXPECT_TRUE(world->add(stored.tile, 0));
    return world->graph();
}

TEST(Linker, LinksTheSamplesAsDetourDoes) {
    for (const char* name : samples::names) {
        const io::Level level = samples::read(name);
        const model::Graph ours = linked_by("vicinity", level);
        const model::Graph theirs = linked_by("detour", level);
        ASSERT_FALSE(ours.nodes.empty());
        ASSERT_EQ(ours.nodes.size(), theirs.nodes.size());
        for (std::size_t i = 0; i < ours.nodes.size(); ++i) {
            SCOPED_TRACE(std::string(name) + ", polygon " + std::to_string(ours.nodes[i].ref));
            ASSERT_EQ(ours.nodes[i].links.size(), theirs.nodes[i].links.size());
            for (std::size_t j = 0; j < ours.nodes[i].links.size(); ++j) {
                const model::Link& our = ours.nodes[i].links[j];
                const model::Link& their = theirs.nodes[i].links[j];
                EXPECT_EQ(std::tie(our.target, our.edge, our.side),
                          std::tie(their.target, their.edge, their.side));
                // Some releases of Detour truncate where we round.
                EXPECT_NEAR(our.from, their.from, 1);
                EXPECT_NEAR(our.to, their.to, 1);
            }
        }
    }
}

// No generated world branches enough to fill the stock queue before the stock pool.
TEST(Classic, LosesWhatDetourLosesWhenItsQueueIsFull) {
    model::WorldCase world{
        {.tile_width = 8, .tile_depth = 8},
        {model::AddTile{0, model::shapes::with_room_for_links(model::shapes::grid(1, 1, {}, 8), 13)}}};
    // Thirteen layers of four squares face the start. The first layer's links come last, and it alone goes
    // on.
    for (std::uint32_t layer = 0; layer < 13; ++layer) {
        const model::Tile tile = model::shapes::grid(layer == 0 ? 2 : 1, 4, {8, 0, 0}, 2);
        world.steps.emplace_back(
            model::AddTile{layer + 1, model::shapes::placed(tile, 1, 0, static_cast<int>(layer))});
    }
    world.steps.emplace_back(model::Ask{{}, {.radius = 99}});

    std::size_t returned = 0;
    const subjects::Subject& real = subjects::subject_named("detour");
    check::run_case({"neighbourhood", world}, real, [&returned](const check::Moment& moment) {
        if (moment.judged != nullptr) returned = moment.judged->actual.found.size();
    });
    EXPECT_EQ(returned, 53U);
    EXPECT_TRUE(check::run_case({"differential", world}, real).failures.empty());
}

}  // namespace
}  // namespace vicinity::drop_in_test

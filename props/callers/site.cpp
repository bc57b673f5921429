#include "props/callers/site.hpp"

#include <fmt/ranges.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>

#include "harness/check/cases.hpp"
#include "harness/check/runner.hpp"
#include "harness/check/stock.hpp"
#include "harness/check/world_run.hpp"
#include "harness/subjects/detour_mesh.hpp"
#include "tests/core/samples.hpp"

namespace vicinity::callers {
namespace {

constexpr const char* generated = "generated world ";
constexpr std::uint16_t shunned = 0x4000;  ///< a flag that some filters exclude

std::string setting(const char* variable, const char* otherwise) {
    const char* const text = std::getenv(variable);
    return text != nullptr && *text != '\0' ? text : otherwise;
}

/// Bakers use few areas and flags.
void paint(auto& polygons, std::mt19937_64& random) {
    for (auto& polygon : polygons) {
        if (random() % 2 == 0) polygon.area = static_cast<std::uint8_t>(random() % DT_MAX_AREAS);
        if (random() % 8 == 0) polygon.flags |= shunned;
    }
}

using Visit = std::function<void(Site&)>;

void visit_level(const std::filesystem::path& path, std::mt19937_64 random, const Visit& visit) {
    io::Level level = samples::must(io::read_level(path));
    for (io::StoredTile& stored : level.tiles) paint(stored.tile.polygons, random);
    std::array<std::optional<subjects::LoadedLevel>, 2> levels;
    std::array<std::optional<check::JudgedLinks>, 2> links;
    std::array<Site::Loaded, 2> loaded;
    for (const Side side : sides) {
        switch_to(side);
        loaded[side] = {levels[side].emplace(level, subjects::subject_named("detour")).world.get(),
                        [&, side]() -> const check::JudgedLinks& {
                            return links[side] ? *links[side] : links[side].emplace(level, *levels[side]);
                        }};
    }
    const float radius = level.tiles.at(0).tile.walkable_radius;
    Site site(path.filename(), radius > 0 ? radius : 0.6F, loaded, random());
    visit(site);
}

void visit_generated(unsigned number, std::mt19937_64 random, const Visit& visit) {
    const check::Target& target = check::target_named("move");
    model::Case made = check::generate_case(target, target.random_choices(random, target.max_bytes),
                                            1 + number % target.newest_version());
    auto& world = std::get<model::WorldCase>(made.body);
    world.settings.tolerance = default_tolerance;  // the cure has no other
    for (model::Step& step : world.steps) {
        if (auto* add = std::get_if<model::AddTile>(&step)) paint(add->tile.polygons, random);
    }
    check::Run run{subjects::subject_named("detour")};
    std::array<std::optional<check::WorldRun>, 2> runs;
    std::array<Site::Loaded, 2> loaded;
    for (const Side side : sides) {
        switch_to(side);
        loaded[side] = {&runs[side].emplace(world, run).world(),
                        [&, side]() -> const check::JudgedLinks& { return runs[side]->links(); }};
        for (const model::Step& step : world.steps) runs[side]->change(step);
    }
    Site site(generated + std::to_string(number), world.settings.tile_width / 32, loaded, random());
    if (site.has_ground()) visit(site);
}

}  // namespace

Site::Site(std::string called, float agents_radius, std::array<Loaded, 2> loaded, std::uint64_t seed)
    : name(std::move(called)),
      radius(agents_radius),
      metre(radius / 0.6F),
      loaded_(std::move(loaded)),
      graph_(loaded_[cured].world->graph()),
      random_(seed) {
    for (const Side side : sides) {
        switch_to(side);
        queries_.push_back(subjects::make_query(*loaded_[side].world->adapted_mesh(), 2048));
    }
    for (const model::Node& node : graph_.nodes) {
        if (!node.off_mesh && node.flags != 0) ground_.push_back(&node);
    }
}

dtNavMeshQuery& Site::query(Side side) {
    switch_to(side);
    return *queries_[side];
}

Point Site::on_rim(const model::Node& node) {
    return oracle::point_on(node, static_cast<std::uint8_t>(below(node.corners.size())),
                            below(3) == 0 ? 0 : between(0, 1));
}

Point Site::inside(const model::Node& node) {
    const Point rim = on_rim(node);
    const Point middle = node.middle();
    const float share = between(0, 1);
    return {std::lerp(rim.x, middle.x, share), std::lerp(rim.y, middle.y, share),
            std::lerp(rim.z, middle.z, share)};
}

Point Site::beside(Point point, float length) {
    const float angle = between(0, 6.2831853F);
    return {point.x + length * std::cos(angle), point.y, point.z + length * std::sin(angle)};
}

void Site::place_start(Question& question) {
    const dtQueryFilter filter = filter_of(question);
    const model::Node& node = any_ground();
    question.start = node.ref;
    question.centre = below(4) == 0 ? on_rim(node) : inside(node);
    if (last_.start != 0 && below(2) == 0) {
        std::array<dtPolyRef, 256> visited{};
        int count = 0;
        query(cured).moveAlongSurface(start_of(last_), xyz(last_.centre), xyz(last_.end), &filter,
                                      xyz(question.centre), visited.data(), &count, visited.size());
        question.start = count > 0 ? visited.at(count - 1) : last_.start;
        query(cured).getPolyHeight(start_of(question), xyz(question.centre), &question.centre.y);
        if (below(2) == 0) return;
    } else if (below(2) == 0) {
        return;
    }
    // The mesh ends a radius short of a wall, and a character does not.
    Point own = beside(below(2) == 0 ? question.centre : on_rim(node), between(0, radius));
    own.y += between(-radius, radius);
    const Point extents{2 * radius, 4 * radius, 2 * radius};
    dtPolyRef nearest = 0;
    query(stock).findNearestPoly(xyz(own), xyz(extents), &filter, &nearest, nullptr);
    if (nearest == 0 || graph_.find(nearest)->off_mesh) return;
    question.start = nearest;
    question.centre = own;
}

void Site::place_end(Question& question) {
    const model::Node* node = graph_.find(question.start);
    for (unsigned steps = below(8); steps > 0 && !node->links.empty(); --steps)
        node = graph_.find(node->links[below(node->links.size())].target);
    const float reach = metre * std::array{0.5F, 5.0F, 15.0F, 30.0F}[below(4)];
    question.end = below(4) != 0   ? beside(question.centre, between(0, reach))
                   : below(2) == 0 ? on_rim(*node)
                                   : inside(*node);
    if (below(2) == 0) question.end.y += metre * between(-10, 10);
}

Question Site::ask() {
    verdicts.clear();
    Question question{.radius = radius * std::array{2.0F, 4.0F, 12.0F, 20.0F}[below(4)]};
    if (below(4) == 0) question.exclude = shunned;
    if (below(16) == 0) question.include = static_cast<std::uint16_t>(1 << below(2));
    place_start(question);
    place_end(question);
    return last_ = question;
}

std::vector<dtPolyRef> Site::find_path(Side side, const Question& question, dtPolyRef goal) {
    const dtQueryFilter filter = filter_of(question);
    std::vector<dtPolyRef> path(256);
    int count = 0;
    query(side).findPath(start_of(question), goal, xyz(question.centre), xyz(question.end), &filter,
                         path.data(), &count, 256);
    path.resize(count);
    return path;
}

std::string_view Site::verdict(Side side, std::string_view target, const Question& question) {
    switch_to(side);
    std::unique_ptr<check::Runner>& runner = runners_[side][target];
    if (!runner) {
        runner = std::make_unique<check::Runner>(check::target_named(target), *loaded_[side].world);
        runner->use_links(loaded_[side].links());
    }
    Question taken = runner->query.arguments.only(question);
    taken.corridor = question.corridor;
    const check::Judgement judged = runner->judge(taken, true);
    const std::string_view found = judged.failure             ? judged.failure->cause->name
                                   : !judged.ruling.violation ? "right"
                                                              : "no verdict";
    verdicts += fmt::format("the oracle on {}: {}\n", side == stock ? "stock" : "the cure", found);
    if (side == cured && judged.failure) verdicts += judged.failure->message + '\n';
    return found;
}

bool Site::is_fault(std::string_view verdict) {
    const check::Cause* const cause = check::find_cause(verdict);
    return cause != nullptr && cause->known;
}

bool Site::is_generated() const {
    return name.starts_with(generated);
}

bool Site::is_malformed(const std::vector<model::Ref>& polygons) const {
    const auto is_misshapen = [this](model::Ref ref) {
        const model::Node* const node = graph_.find(ref);
        return node != nullptr && !node->off_mesh &&
               check::cause_in_shape(*node, default_tolerance) != nullptr;
    };
    return is_generated() &&
           (std::ranges::any_of(polygons, is_misshapen) ||
            oracle::has_detached_neighbour(graph_, polygons, oracle::Detached::elsewhere_or_folded_back));
}

bool Site::is_mended(const std::vector<model::Ref>& polygons) const {
    return std::ranges::any_of(polygons, [this](model::Ref ref) {
        const model::Node* const stocks = loaded_[stock].links().claimed.find(ref);
        return stocks != nullptr && *stocks != *loaded_[cured].links().claimed.find(ref);
    });
}

double Site::noticeable(const Question& question) const {
    return std::max(radius / 12.0, tolerance_at(question));
}

Tally::~Tally() {
    long calls = 0;
    long unjudged = 0;
    for (const auto& [what, counts] : counts_) {
        fmt::print("{:>9} {:>9}  {}\n", counts[stock], counts[cured], what);
        calls += what == "calls" ? counts[stock] : 0;
        unjudged += what.starts_with("unjudged") ? counts[stock] : 0;
    }
    if (calls > 0) {
        EXPECT_LE(unjudged, 10 + calls / 100) << "FINDING too many differences are unjudged";
    }
}

void Tally::fail(const std::string& what, const Site& site, const std::string& details) {
    if (++counts_[what][cured] <= 3)
        ADD_FAILURE() << "FINDING " << what << '\n' << site.name << ": " << details << '\n' << site.verdicts;
}

void on_every_site(int times, const std::function<void(Site&, Tally&)>& check) {
    const double scaled = times * std::stod(setting("VICINITY_SCALE", "1"));
    ASSERT_GT(scaled, 0);
    // A site has the same questions whichever others there are.
    const auto random_for = [](const std::string& site) {
        const std::string key = setting("VICINITY_SEED", "1") + ' ' + site;
        std::seed_seq seeds(key.begin(), key.end());
        return std::mt19937_64(seeds);
    };
    for (const std::string& folder :
         {std::string(VICINITY_SOURCE_DIR "/samples"), setting("VICINITY_LEVELS", "")}) {
        if (folder.empty()) continue;
        fmt::print("{:>9} {:>9}  in {}\n", "stock", "cure", folder);
        Tally tally;
        for (const std::filesystem::path& path : samples::must(io::list_levels(folder))) {
            visit_level(path, random_for(path.filename()), [&](Site& site) {
                ASSERT_TRUE(site.has_ground())
                    << site.name << " has no polygon with a flag, so nothing can be asked";
                for (int i = 0; i < scaled; ++i) check(site, tally);
            });
        }
    }
    fmt::print("{:>9} {:>9}  in generated worlds\n", "stock", "cure");
    Tally tally;
    for (int number = 0; number < scaled / 4; ++number) {
        visit_generated(number, random_for(std::to_string(number)), [&](Site& site) {
            for (int i = 0; i < 10; ++i) check(site, tally);
        });
    }
}

dtQueryFilter filter_of(const Question& question) {
    static const dtQueryFilter priced = [] {
        dtQueryFilter filter;
        for (int area = 0; area < DT_MAX_AREAS; ++area)
            filter.setAreaCost(area, static_cast<float>(area + 1));
        return filter;
    }();
    dtQueryFilter filter = priced;
    filter.setIncludeFlags(question.include);
    filter.setExcludeFlags(question.exclude);
    return filter;
}

bool returns(const std::function<void()>& call) try {
    subjects::guarded([&] { call(); }, true);
    return true;
} catch (const subjects::SubjectCrash& crash) {
    if (!crash.hung) throw;
    return false;
}

double tolerance_at(const Question& question) {
    return std::max({double{default_tolerance}, 4 * oracle::float_step_at(question.centre),
                     4 * oracle::float_step_at(question.end)});
}

double apart(const Point& a, const Point& b) {
    return oracle::distance(oracle::spot_of(a), oracle::spot_of(b));
}

std::string text_of(const Point& point) {
    return fmt::format("{:.9g},{:.9g},{:.9g}", point.x, point.y, point.z);
}

std::string text_of(const Question& question) {
    return fmt::format("{} from {} to {}, radius {:.9g}, include {:#x}, exclude {:#x}{}{}", question.start,
                       text_of(question.centre), text_of(question.end), question.radius, question.include,
                       question.exclude, question.corridor.empty() ? "" : ", through ",
                       fmt::join(question.corridor, " "));
}

}  // namespace vicinity::callers

#include "harness/casefile/shrink.hpp"

#include <set>
#include <utility>

namespace vicinity::casefile {

using namespace model;

namespace {

/// Keeps item i if `keep[first + i]` says so.
template <class Items>
void keep_only(Items& items, const std::vector<bool>& keep, std::size_t first = 0) {
    Items kept;
    for (std::size_t i = 0; i < items.size(); ++i)
        if (keep[first + i]) kept.push_back(std::move(items[i]));
    items = std::move(kept);
}

/// Holds the smallest case so far that fails, and tries edits on it.
struct Shrinker {
    Case smallest;
    const StillFails& still_fails;
    bool has_progressed = true;

    template <class Kind>
    const Kind& best() const {
        return std::get<Kind>(smallest.body);
    }

    /// Keeps an edit if the case still fails with it. `edit(body)` says whether it changed anything.
    template <class Kind, class Edit>
    bool attempt(Edit edit) {
        model::Case changed = smallest;
        if (!edit(std::get<Kind>(changed.body)) || !still_fails(changed)) return false;
        smallest = std::move(changed);
        has_progressed = true;
        return true;
    }

    /// Tries to drop runs of `count` items, long ones first. `keep_items(body, keep)` counts what is left.
    template <class Kind, class Keep>
    void thin(std::size_t count, Keep keep_items) {
        for (std::size_t length = count; length > 0; length /= 2) {
            for (std::size_t first = 0; first + length <= count;) {
                std::vector<bool> keep(count, true);
                std::fill_n(keep.begin() + static_cast<std::ptrdiff_t>(first), length, false);
                std::size_t left = 0;
                if (attempt<Kind>([&](Kind& body) { return (left = keep_items(body, keep)) < count; }))
                    count = left;
                else
                    first += length;
            }
        }
    }

    template <class Kind, class Items>
    void thin(Items Kind::* items) {
        thin<Kind>((best<Kind>().*items).size(), [items](Kind& body, const std::vector<bool>& keep) {
            keep_only(body.*items, keep);
            return (body.*items).size();
        });
    }
};

std::vector<Place*> places_in(Step& step) {
    if (auto* set = std::get_if<SetFlags>(&step)) return {&set->place};
    auto* const ask = std::get_if<Ask>(&step);
    if (ask == nullptr) return {};
    return ask->goal ? std::vector{&ask->place, &*ask->goal} : std::vector{&ask->place};
}

Tile& tile_in(WorldCase& world, std::uint32_t id) {
    const auto adds_it = [id](const Step& step) {
        const auto* add = std::get_if<AddTile>(&step);
        return add != nullptr && add->id == id;
    };
    return std::get<AddTile>(*std::find_if(world.steps.begin(), world.steps.end(), adds_it)).tile;
}

/// Steps that name a dropped tile go with it.
void keep_steps(WorldCase& world, std::vector<bool> keep) {
    std::set<std::uint32_t> tiles;
    for (std::size_t i = 0; i < keep.size(); ++i) {
        if (!keep[i]) continue;
        if (auto* add = std::get_if<AddTile>(&world.steps[i])) {
            if (add->restores && !tiles.contains(*add->restores)) add->restores.reset();
            tiles.insert(add->id);
        } else if (const auto* remove = std::get_if<RemoveTile>(&world.steps[i])) {
            keep[i] = tiles.contains(remove->id);
        }
        for (const Place* place : places_in(world.steps[i])) keep[i] = keep[i] && tiles.contains(place->tile);
    }
    keep_only(world.steps, keep);
}

/// Moves the start of the question at `step` to `place`, if that is there by then, and drops the polygon that
/// it was in.
bool restart(WorldCase& world, std::size_t step, Place place) {
    const auto is_later = [&place](const Step& other) {
        const auto* add = std::get_if<AddTile>(&other);
        return add != nullptr && add->id == place.tile;
    };
    const Place old = std::exchange(std::get<Ask>(world.steps[step]).place, place);
    const Tile& tile = tile_in(world, old.tile);
    std::vector<bool> keep(tile.polygons.size() + tile.connections.size(), true);
    if (old == place || old.polygon >= keep.size() ||
        std::any_of(world.steps.begin() + static_cast<std::ptrdiff_t>(step), world.steps.end(), is_later)) {
        return false;
    }
    keep[old.polygon] = false;
    const std::size_t steps = world.steps.size();
    keep_polygons(world, old.tile, keep);
    return world.steps.size() == steps;
}

/// Copies, since the shrinker's case changes under them.
std::vector<AddTile> additions(const Shrinker& shrinker) {
    std::vector<AddTile> added;
    for (const Step& step : shrinker.best<WorldCase>().steps)
        if (const auto* add = std::get_if<AddTile>(&step)) added.push_back(*add);
    return added;
}

void shrink_tile(Shrinker& shrinker, const AddTile& add) {
    shrinker.thin<WorldCase>(add.tile.polygons.size() + add.tile.connections.size(),
                             [&add](WorldCase& world, const std::vector<bool>& keep) {
                                 keep_polygons(world, add.id, keep);
                                 const Tile& tile = tile_in(world, add.id);
                                 return tile.polygons.size() + tile.connections.size();
                             });
    shrinker.attempt<WorldCase>([&add](WorldCase& world) {
        bool had_detail = false;
        for (Polygon& polygon : tile_in(world, add.id).polygons) {
            had_detail |= !std::exchange(polygon.detail_points, {}).empty();
            had_detail |= !std::exchange(polygon.detail_triangles, {}).empty();
            polygon.rim_flags.clear();
        }
        return had_detail;
    });
    shrinker.attempt<WorldCase>([&add](WorldCase& world) {
        for (Polygon& polygon : tile_in(world, add.id).polygons) polygon.leaf = {};
        return std::exchange(tile_in(world, add.id).tree, std::nullopt).has_value();
    });
    shrinker.attempt<WorldCase>([&add](WorldCase& world) {
        bool had_flags = false;
        for (Polygon& polygon : tile_in(world, add.id).polygons)
            had_flags |= !std::exchange(polygon.rim_flags, {}).empty();
        return had_flags;
    });
}

/// These give false if the question was so already.
template <auto Argument>
bool reset(Question& question) {
    return std::exchange(question.*Argument, Question{}.*Argument) != Question{}.*Argument;
}

bool halve_walk(Question& question) {
    return std::exchange(question.moves, question.moves - question.moves / 2) != 1;
}

template <std::size_t Index>
bool drop_option(Question& question) {
    return std::exchange(std::get<Index>(question.options), std::nullopt).has_value();
}

void shrink_question(Shrinker& shrinker, std::size_t step) {
    for (const auto simplify :
         {reset<&Question::max_results>, reset<&Question::max_nodes>, reset<&Question::include>,
          reset<&Question::exclude>, reset<&Question::with_openings>, reset<&Question::interrupted>,
          halve_walk, drop_option<0>, drop_option<1>, drop_option<2>, drop_option<3>}) {
        shrinker.attempt<WorldCase>(
            [&](WorldCase& world) { return simplify(std::get<Ask>(world.steps[step]).question); });
    }
    // Starting nearer the fault frees the polygons on the way there.
    for (const AddTile& add : additions(shrinker)) {
        for (std::uint32_t i = 0; i < add.tile.polygons.size(); ++i)
            if (shrinker.attempt<WorldCase>(
                    [&](WorldCase& world) { return restart(world, step, {add.id, i}); }))
                return;
    }
}

void shrink_world(Shrinker& shrinker) {
    const auto steps = [&shrinker]() -> const auto& { return shrinker.best<WorldCase>().steps; };
    shrinker.thin<WorldCase>(steps().size(), [](WorldCase& world, const std::vector<bool>& keep) {
        keep_steps(world, keep);
        return world.steps.size();
    });
    for (const AddTile& add : additions(shrinker)) shrink_tile(shrinker, add);
    for (std::size_t i = 0; i < steps().size(); ++i)
        if (std::holds_alternative<Ask>(steps()[i])) shrink_question(shrinker, i);
}

/// The baseline is not there to be asked, and any other edit could spoil its answer too.
Case without_other_questions(Shrinker shrinker) {
    const auto* const world = std::get_if<WorldCase>(&shrinker.smallest.body);
    for (std::size_t i = world != nullptr ? world->steps.size() : 0; i-- > 0;) {
        shrinker.attempt<WorldCase>([i](WorldCase& smaller) {
            const auto* const ask = std::get_if<Ask>(&smaller.steps[i]);
            const bool may_go = i + 1 == smaller.steps.size() || (ask != nullptr && ask->question.moves == 1);
            smaller.steps.erase(smaller.steps.begin() + static_cast<std::ptrdiff_t>(i));
            return may_go;
        });
    }
    return std::move(shrinker.smallest);
}

}  // namespace

void keep_polygons(WorldCase& world, std::uint32_t tile, const std::vector<bool>& keep) {
    std::vector<std::uint32_t> renumbered{0};
    for (const bool kept : keep) renumbered.push_back(renumbered.back() + (kept ? 1 : 0));

    Tile& thinned = tile_in(world, tile);
    keep_only(thinned.connections, keep, thinned.polygons.size());
    keep_only(thinned.polygons, keep);
    for (Polygon& polygon : thinned.polygons) {
        for (Edge& edge : polygon.edges) {
            if (edge.kind != Edge::Kind::inner) continue;
            edge = keep[edge.to] ? Edge{edge.kind, static_cast<std::uint16_t>(renumbered[edge.to])} : Edge{};
        }
    }

    std::vector<bool> steps(world.steps.size(), true);
    for (std::size_t i = 0; i < steps.size(); ++i) {
        for (Place* place : places_in(world.steps[i])) {
            if (place->tile != tile) continue;
            steps[i] = steps[i] && (place->polygon >= keep.size() || keep[place->polygon]);
            place->polygon = renumbered[std::min<std::size_t>(place->polygon, keep.size())];
        }
    }
    keep_only(world.steps, steps);
}

Case shrink(Case failing, const StillFails& still_fails) {
    Shrinker shrinker{std::move(failing), still_fails};
    if (shrinker.smallest.expected_failure == no_failure) return without_other_questions(std::move(shrinker));
    for (const Body& kind = shrinker.smallest.body; std::exchange(shrinker.has_progressed, false);) {
        if (std::holds_alternative<WorldCase>(kind)) shrink_world(shrinker);
        if (std::holds_alternative<HashCase>(kind)) shrinker.thin(&HashCase::values);
        if (std::holds_alternative<PoolCase>(kind)) shrinker.thin(&PoolCase::steps);
        if (std::holds_alternative<QueueCase>(kind)) shrinker.thin(&QueueCase::steps);
        if (std::holds_alternative<BytesCase>(kind)) shrinker.thin(&BytesCase::bytes);
        if (!std::holds_alternative<OverlapCase>(kind)) continue;
        shrinker.thin(&OverlapCase::a);
        shrinker.thin(&OverlapCase::b);
        shrinker.attempt<OverlapCase>([](auto& pair) { return std::exchange(pair.tolerance, 0.0F) != 0; });
    }
    return std::move(shrinker.smallest);
}

}  // namespace vicinity::casefile

#include "vicinity/scene/shrink.hpp"

#include <algorithm>
#include <set>
#include <utility>

namespace vicinity::scene {
namespace {

Place* place_in(Step& step) {
    if (auto* ask = std::get_if<Ask>(&step)) return &ask->place;
    if (auto* set = std::get_if<SetFlags>(&step)) return &set->place;
    return nullptr;
}

Tile& tile_in(WorldCase& world, std::uint32_t id) {
    const auto adds_it = [id](const Step& step) {
        const auto* add = std::get_if<AddTile>(&step);
        return add != nullptr && add->id == id;
    };
    return std::get<AddTile>(*std::find_if(world.steps.begin(), world.steps.end(), adds_it)).tile;
}

template <class Items>
void keep_only(Items& items, const std::vector<bool>& keep, std::size_t first = 0) {
    Items kept;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (keep[first + i]) kept.push_back(std::move(items[i]));
    }
    items = std::move(kept);
}

/// Steps that name a dropped tile go with it.
void keep_steps(WorldCase& world, std::vector<bool> keep) {
    std::set<std::uint32_t> tiles;
    for (std::size_t i = 0; i < keep.size(); ++i) {
        if (!keep[i]) continue;
        if (const auto* add = std::get_if<AddTile>(&world.steps[i])) {
            tiles.insert(add->id);
        } else {
            const Place* place = place_in(world.steps[i]);
            keep[i] =
                tiles.contains(place != nullptr ? place->tile : std::get<RemoveTile>(world.steps[i]).id);
        }
    }
    keep_only(world.steps, keep);
}

class Shrinker {
public:
    Shrinker(Case failing, const std::function<bool(const Case&)>& still_fails)
        : best_(std::move(failing)), still_fails_(still_fails) {}

    Case run() {
        do {
            progressed_ = false;
            std::visit([this](const auto& body) { pass(std::decay_t<decltype(body)>(body)); }, best_.body);
        } while (progressed_);
        return std::move(best_);
    }

private:
    template <class Body, class Edit>
    bool attempt(Edit edit) {
        Case changed = best_;
        const bool differs = edit(std::get<Body>(changed.body));
        if (!differs || !still_fails_(changed)) return false;
        best_ = std::move(changed);
        progressed_ = true;
        return true;
    }

    /// Tries to drop runs of `count` items, long ones first.
    template <class Body, class Keep>
    void thin(std::size_t count, Keep keep_items) {
        for (std::size_t run = count; run > 0; run /= 2) {
            for (std::size_t first = 0; first + run <= count;) {
                std::vector<bool> keep(count, true);
                std::fill_n(keep.begin() + static_cast<std::ptrdiff_t>(first), run, false);
                std::size_t left = 0;
                if (attempt<Body>([&](Body& body) { return (left = keep_items(body, keep)) < count; })) {
                    count = left;
                } else {
                    first += run;
                }
            }
        }
    }

    template <class Body, class Items>
    void thin(Items Body::* items) {
        thin<Body>((std::get<Body>(best_.body).*items).size(),
                   [items](Body& body, const std::vector<bool>& keep) {
                       keep_only(body.*items, keep);
                       return (body.*items).size();
                   });
    }

    void pass(const HashCase& /*before*/) { thin(&HashCase::values); }
    void pass(const PoolCase& /*before*/) { thin(&PoolCase::steps); }
    void pass(const BytesCase& /*before*/) { thin(&BytesCase::bytes); }

    void pass(const OverlapCase& /*before*/) {
        thin(&OverlapCase::a);
        thin(&OverlapCase::b);
        attempt<OverlapCase>([](OverlapCase& pair) { return std::exchange(pair.tolerance, 0.0F) != 0; });
    }

    void pass(const WorldCase& before) {
        thin<WorldCase>(before.steps.size(), [](WorldCase& world, const std::vector<bool>& keep) {
            keep_steps(world, keep);
            return world.steps.size();
        });
        for (const Step& step : WorldCase(std::get<WorldCase>(best_.body)).steps) {
            const auto* add = std::get_if<AddTile>(&step);
            if (add == nullptr) continue;
            thin<WorldCase>(add->tile.polygons.size() + add->tile.connections.size(),
                            [add](WorldCase& world, const std::vector<bool>& keep) {
                                keep_polygons(world, add->id, keep);
                                return tile_in(world, add->id).polygons.size() +
                                       tile_in(world, add->id).connections.size();
                            });
        }
        for (std::size_t i = 0; i < std::get<WorldCase>(best_.body).steps.size(); ++i) simplify_ask(i);
    }

    void simplify_ask(std::size_t step) {
        const auto edit = [&](auto change) {
            return attempt<WorldCase>([&](WorldCase& world) {
                auto* ask = std::get_if<Ask>(&world.steps[step]);
                return ask != nullptr && change(world, *ask);
            });
        };
        const auto reset = [&](auto Query::* field) {
            edit([field](WorldCase&, Ask& ask) {
                return std::exchange(ask.query.*field, Query{}.*field) != Query{}.*field;
            });
        };
        reset(&Query::max_results);
        reset(&Query::max_nodes);
        reset(&Query::include);
        reset(&Query::exclude);

        // Starting nearer the fault frees the polygons on the way there.
        for (const Step& other : WorldCase(std::get<WorldCase>(best_.body)).steps) {
            const auto* add = std::get_if<AddTile>(&other);
            for (std::uint32_t i = 0; add != nullptr && i < add->tile.polygons.size(); ++i) {
                if (edit([&](WorldCase& world, Ask& ask) { return restart(world, ask, step, {add->id, i}); }))
                    return;
            }
        }
    }

    /// Moves the start to `place`, if that is there by then, and drops the polygon that it was in.
    static bool restart(WorldCase& world, Ask& ask, std::size_t step, Place place) {
        const auto is_later = [&place](const Step& other) {
            const auto* add = std::get_if<AddTile>(&other);
            return add != nullptr && add->id == place.tile;
        };
        const Place old = std::exchange(ask.place, place);
        const Tile& tile = tile_in(world, old.tile);
        std::vector<bool> keep(tile.polygons.size() + tile.connections.size(), true);
        if (old == place || old.polygon >= keep.size() ||
            std::any_of(world.steps.begin() + static_cast<std::ptrdiff_t>(step), world.steps.end(),
                        is_later)) {
            return false;
        }
        keep[old.polygon] = false;
        const std::size_t steps = world.steps.size();
        keep_polygons(world, old.tile, keep);
        return world.steps.size() == steps;
    }

    Case best_;
    const std::function<bool(const Case&)>& still_fails_;
    bool progressed_ = false;
};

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
        Place* const place = place_in(world.steps[i]);
        if (place == nullptr || place->tile != tile) continue;
        steps[i] = place->polygon >= keep.size() || keep[place->polygon];
        place->polygon = renumbered[std::min<std::size_t>(place->polygon, keep.size())];
    }
    keep_only(world.steps, steps);
}

Case shrink(Case failing, const std::function<bool(const Case&)>& still_fails) {
    return Shrinker(std::move(failing), still_fails).run();
}

}  // namespace vicinity::scene

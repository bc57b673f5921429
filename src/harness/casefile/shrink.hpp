#pragma once

#include <functional>
#include <utility>

#include "harness/model/case.hpp"

namespace vicinity::casefile {

/// Keeps item i if `keep[first + i]` says so.
template <class Items>
void keep_only(Items& items, const std::vector<bool>& keep, std::size_t first = 0) {
    Items kept;
    for (std::size_t i = 0; i < items.size(); ++i) {
        if (keep[first + i]) kept.push_back(std::move(items[i]));
    }
    items = std::move(kept);
}

/// Holds the smallest case so far that fails, and tries edits on it.
class Shrinker {
public:
    using StillFails = std::function<bool(const model::Case&)>;

    /// Repeats `pass(shrinker)` for as long as it gets anywhere.
    template <class Pass>
    static model::Case run(model::Case failing, const StillFails& still_fails, Pass pass) {
        Shrinker shrinker(std::move(failing), still_fails);
        do {
            pass(shrinker);
        } while (std::exchange(shrinker.progressed_, false));
        return std::move(shrinker.best_);
    }

    template <class Body>
    const Body& best() const {
        return std::get<Body>(best_.body);
    }

    /// Keeps an edit if the case still fails with it. `edit(body)` says whether it changed anything.
    template <class Body, class Edit>
    bool attempt(Edit edit) {
        model::Case changed = best_;
        if (!edit(std::get<Body>(changed.body)) || !still_fails_(changed)) return false;
        best_ = std::move(changed);
        progressed_ = true;
        return true;
    }

    /// Tries to drop runs of `count` items, long ones first. `keep_items(body, keep)` gives how many are
    /// left.
    template <class Body, class Keep>
    void thin(std::size_t count, Keep keep_items) {
        for (std::size_t length = count; length > 0; length /= 2) {
            for (std::size_t first = 0; first + length <= count;) {
                std::vector<bool> keep(count, true);
                std::fill_n(keep.begin() + static_cast<std::ptrdiff_t>(first), length, false);
                std::size_t left = 0;
                if (attempt<Body>([&](Body& body) { return (left = keep_items(body, keep)) < count; })) {
                    count = left;
                } else {
                    first += length;
                }
            }
        }
    }

    template <class Body, class Items>
    void thin(Items Body::* items) {
        thin<Body>((best<Body>().*items).size(), [items](Body& body, const std::vector<bool>& keep) {
            keep_only(body.*items, keep);
            return (body.*items).size();
        });
    }

private:
    Shrinker(model::Case failing, const StillFails& still_fails)
        : best_(std::move(failing)), still_fails_(still_fails) {}

    model::Case best_;
    const StillFails& still_fails_;
    bool progressed_ = false;
};

/// Drops what it can for as long as `still_fails` holds.
model::Case shrink(model::Case failing, const Shrinker::StillFails& still_fails);

/// Drops the polygons and connections of one tile whose entry in `keep` is false. Edges that led to them
/// become walls, steps that named them go, and the rest are renumbered.
void keep_polygons(model::WorldCase& world, std::uint32_t tile, const std::vector<bool>& keep);

}  // namespace vicinity::casefile

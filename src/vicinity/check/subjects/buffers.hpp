#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "vicinity/check/subject.hpp"

namespace vicinity::check {

/// A query's result buffers. A size that the query names is given exactly, so that a sanitizer sees any
/// write past it.
template <class Ref>
class Buffers {
public:
    /// No answer is longer than `polygon_count`.
    void prepare(const scene::Query& query, std::size_t polygon_count) {
        const std::size_t size = std::min<std::size_t>(query.max_results, polygon_count);
        if (size == refs.size()) return;
        refs = std::vector<Ref>(size);
        parents = std::vector<Ref>(size);
    }

    std::vector<scene::Found> read(std::size_t count) {
        if (count > refs.size()) throw SubjectCrash("it counts more results than its buffer holds");
        std::vector<scene::Found> found(count);
        for (std::size_t i = 0; i < count; ++i) {
            // Wiped, so that the next query cannot pass on what this one wrote.
            found[i] = {static_cast<scene::Ref>(std::exchange(refs[i], Ref{1})),
                        static_cast<scene::Ref>(std::exchange(parents[i], Ref{1}))};
        }
        return found;
    }

    std::vector<Ref> refs;
    std::vector<Ref> parents;
};

}  // namespace vicinity::check

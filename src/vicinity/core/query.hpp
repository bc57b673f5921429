#pragma once

#include "vicinity/core/detail/language.hpp"
#ifdef VICINITY_HAS_CXX20

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>

#include "vicinity/core/detail/function_ref.hpp"
#include "vicinity/core/filter.hpp"
#include "vicinity/core/mesh.hpp"
#include "vicinity/core/status.hpp"

namespace vicinity {

namespace detail {
struct ScratchState;
}

/// The memory that a query works in. Make one for each thread and reuse it, with any mesh.
class Scratch {
public:
    /// A query takes a node for each polygon that it returns or drops for overlap, at about 225 bytes each.
    /// `max_nodes` is brought within 1 to 2^24.
    explicit Scratch(std::size_t max_nodes = 1024);
    Scratch(Scratch&&) noexcept;
    Scratch& operator=(Scratch&&) noexcept;
    ~Scratch();

private:
    friend struct detail::ScratchState;
    std::unique_ptr<detail::ScratchState> state_;
};

/// The caller's own filter: anything callable as `bool(PolyRef, const Polygon&)`. It must not throw, and may
/// be asked about a polygon more than once. It may make a query of its own, in another scratch. This only
/// refers to it, so make it in the call.
class Predicate {
public:
    template <class Test>
        requires std::is_invocable_r_v<bool, const Test&, PolyRef, const Polygon&> && std::is_class_v<Test> &&
                 (!std::is_same_v<Test, Predicate>)
    Predicate(const Test& test) noexcept : test_(test) {}

    bool operator()(PolyRef ref, const Polygon& polygon) const { return test_(ref, polygon); }

private:
    detail::FunctionRef<bool(PolyRef, const Polygon&)> test_;
};

/// Finds the polygons around `centre` that can be walked to from `start`, through portals within `radius`
/// of it, and that do not lie over one another. The start comes first, whatever the filter says.
///
/// `refs` may have any length. `parents` is empty or at least as long, and gets the polygon that each was
/// reached from. Nothing past `count` is written. Allocates nothing, and only reads the mesh.
Neighbourhood find_local_neighbourhood(const Mesh& mesh, PolyRef start, const Vec3& centre, float radius,
                                       Filter filter, Scratch& scratch, std::span<PolyRef> refs,
                                       std::span<PolyRef> parents = {}) noexcept;

Neighbourhood find_local_neighbourhood(const Mesh& mesh, PolyRef start, const Vec3& centre, float radius,
                                       Predicate filter, Scratch& scratch, std::span<PolyRef> refs,
                                       std::span<PolyRef> parents = {}) noexcept;

}  // namespace vicinity

#endif

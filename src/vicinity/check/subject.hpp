#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "vicinity/core/mesh_options.hpp"
#include "vicinity/core/tile.hpp"
#include "vicinity/scene/graph.hpp"
#include "vicinity/scene/query.hpp"

// The implementations that can be checked, behind one interface. Only the files in subjects/ see them.
namespace vicinity::check {

/// A subject crashed or asserted, and was stopped short of ending the program.
class SubjectCrash : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

struct HashReading {
    std::uint32_t hash = 0;
    std::uint32_t visible = 0xffffffff;  ///< the bits that the subject lets us see
    std::optional<std::uint64_t> mixed;  ///< these three if it has an inverse
    std::optional<std::uint64_t> there_and_back;
    std::optional<std::uint64_t> back_and_there;
};

/// A node as a subject's pool shows it. Index 0 is none.
struct PoolNode {
    std::uint32_t index = 0;
    scene::Ref ref = 0;
    std::uint8_t state = 0;
    std::uint32_t mark = 0;  ///< stands for the payload
    friend bool operator==(const PoolNode&, const PoolNode&) = default;
};

class Pool {
public:
    virtual ~Pool() = default;
    virtual PoolNode get(scene::Ref ref, std::uint8_t state) = 0;
    virtual PoolNode find(scene::Ref ref, std::uint8_t state) = 0;
    virtual std::vector<std::uint32_t> find_all(scene::Ref ref, std::size_t room) = 0;
    virtual PoolNode at(std::uint32_t index) = 0;
    virtual void mark(std::uint32_t index, std::uint32_t value) = 0;
    virtual std::uint32_t first_in(std::uint32_t bucket) = 0;
    virtual std::uint32_t next_after(std::uint32_t index) = 0;
    virtual std::uint32_t size() = 0;
    virtual void clear() = 0;
};

struct PortalEnds {
    scene::Point left;
    scene::Point right;
};

/// Why stock behaviour did not return or expand a polygon that it came to.
struct Loss {
    enum class Why : std::uint8_t { no_node, too_far, overlaps, queue_full };
    scene::Ref from = 0;
    scene::Ref target = 0;
    Why why = Why::no_node;
};

struct ClassicRun {
    scene::Answer answer;
    std::vector<Loss> losses;
};

/// Asks one mesh, from one thread.
class Asker {
public:
    virtual ~Asker() = default;

    /// The subject's vector paths and overloads, which must all agree. The first is the usual one.
    virtual std::span<const std::string_view> ways() const = 0;
    virtual scene::Answer ask(const scene::Query& query, std::size_t way) = 0;

    /// What `classic` answers on the same links. Only a dtNavMesh tells of the losses.
    virtual ClassicRun ask_classic(const scene::Query& query) = 0;
};

class World {
public:
    virtual ~World() = default;
    virtual std::optional<scene::Ref> add(const Tile& tile, scene::Ref restore) = 0;
    virtual bool remove(scene::Ref tile) = 0;
    virtual bool set_flags(scene::Ref polygon, std::uint16_t flags) = 0;

    virtual scene::Graph graph() const = 0;
    virtual std::optional<PortalEnds> portal(scene::Ref from, scene::Ref to) const = 0;

    /// One for each of the polygon's links, or none at all if the subject cannot be asked by link.
    virtual std::vector<PortalEnds> portals_by_link(scene::Ref from) const = 0;

    /// Whether stock Detour's linker would have left this link out too.
    virtual bool is_stock_omission(scene::Ref from, const scene::Link& missing) const = 0;

    /// It lasts as long as the world does, through any change.
    virtual std::unique_ptr<Asker> asker() const = 0;
};

class Subject {
public:
    struct Traits {
        std::string_view name;
        /// Its search and overlap test are Detour's: floats, no tolerance, and no say in the pool's size.
        bool stock_search = false;
        /// Its mesh is a dtNavMesh, linked by Detour.
        bool stock_links = false;
    };

    virtual ~Subject() = default;
    virtual Traits traits() const = 0;

    /// Whether it has a hash and a pool for refs of this width, and refuses an impossible pool.
    virtual bool has_width(unsigned ref_bits) const = 0;
    virtual bool refuses_bad_pools() const = 0;

    virtual HashReading hash(std::uint64_t value, unsigned ref_bits) const = 0;

    /// Null if it refuses.
    virtual std::unique_ptr<Pool> make_pool(unsigned ref_bits, std::uint32_t capacity,
                                            std::uint32_t buckets) const = 0;

    /// One answer for each vector path.
    virtual std::vector<bool> overlap(const scene::Outline& a, const scene::Outline& b,
                                      float tolerance) const = 0;

    /// The nearest options that it can have: a Detour has one width of refs.
    virtual MeshOptions fit(MeshOptions options) const = 0;
    virtual std::unique_ptr<World> make_world(const MeshOptions& fitted) const = 0;
};

/// The subjects in this build: `vicinity` and `classic`, and with Detour linked, `drop-in` and `detour`.
std::span<const Subject* const> all_subjects();

/// Null if this build has none of that name.
const Subject* find_subject(std::string_view name);

/// Throws a std::runtime_error that lists the subjects, if there is none of that name.
const Subject& subject_named(std::string_view name);

/// The subject that VICINITY_SUBJECT names, or `vicinity`: for the properties and the fuzzers.
const Subject& subject_from_environment();

}  // namespace vicinity::check

#pragma once

#include <memory>
#include <stdexcept>
#include <string>

#include "harness/model/answer.hpp"
#include "harness/model/graph.hpp"
#include "harness/model/question.hpp"
#include "vicinity/core/mesh.hpp"

// The implementations that can be checked, behind one interface of plain values.
namespace vicinity::subjects {

/// A subject crashed, asserted or hung, and was stopped short of ending the program.
struct SubjectCrash : std::runtime_error {
    explicit SubjectCrash(const std::string& what, std::string_view in_function = {}, bool is_hang = false)
        : runtime_error(what), function(in_function), hung(is_hang) {}
    std::string_view function;  ///< Detour's, unless it is the one that the case is about
    bool hung;
};

inline constexpr std::string_view linking_functions = "addTile or removeTile";

/// A valid case or level that this subject cannot hold at all, such as one with 7 corners in Detour.
struct Unsupported : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Whose code answers the queries.
enum class Implementation : std::uint8_t { vicinity, cure, classic, detour };

/// Upstream's getPathFromDijkstraSearch came in June 2016, and its flags for detail edges in March 2019.
enum class Era : std::uint8_t { until_2016, until_2019, current };

struct Traits {
    std::string_view name;
    Implementation implementation = Implementation::vicinity;
    /// Its mesh is a dtNavMesh, linked by Detour.
    bool stock_links = false;

    /// Of a Detour, by the functions that it has.
    Era era = Era::current;

    /// Its queries and its overlap test are a Detour's: floats, with no say in tolerance or pool size.
    bool stock_queries() const { return implementation >= Implementation::classic; }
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
    model::Ref ref = 0;
    std::uint8_t state = 0;
    std::uint32_t mark = 0;  ///< stands for the payload
    friend bool operator==(const PoolNode&, const PoolNode&) = default;
};

class Pool {
public:
    virtual ~Pool() = default;
    virtual PoolNode get(model::Ref ref, std::uint8_t state) = 0;
    virtual PoolNode find(model::Ref ref, std::uint8_t state) = 0;
    virtual std::vector<std::uint32_t> find_all(model::Ref ref, std::size_t room) = 0;
    virtual PoolNode at(std::uint32_t index) = 0;
    virtual void mark(std::uint32_t index, std::uint32_t value) = 0;
    virtual std::uint32_t first_in(std::uint32_t bucket) = 0;
    virtual std::uint32_t next_after(std::uint32_t index) = 0;
    virtual std::uint32_t size() = 0;
    virtual void clear() = 0;
};

/// Its nodes are numbered from 1, and 0 is none.
class NodeQueue {
public:
    virtual ~NodeQueue() = default;
    virtual void push(std::uint32_t node, float total) = 0;
    virtual void lower(std::uint32_t node, float total) = 0;
    virtual std::uint32_t top() = 0;
    virtual std::uint32_t pop() = 0;
    virtual bool is_empty() = 0;
    virtual void clear() = 0;
};

struct PortalEnds {
    model::Point left;
    model::Point right;
};

enum class Removal : std::uint8_t {
    refused,
    done,
    left_links_in_unseen_layers,  ///< as stock Detour does past 32 layers. They have been taken away since.
};

/// A vector path, an overload or a kind of memory. All must give the answer of the default, the usual one.
struct Variant {
    std::string_view name;
    bool portable = false;
    bool predicate = false;
    bool parents = true;          ///< without a buffer for them, they are all 0
    bool growing_memory = false;  ///< and not a scratch that is passed in
};

/// Whether a list of polygons comes back to one again and again, so that no buffer would hold it.
bool is_circling(std::span<const model::Ref> polygons);

/// Calls one query on one world, from one thread. It outlasts changes to the world.
class Caller {
public:
    virtual ~Caller() = default;

    /// A question that has no limit gets ever more room and nodes, until its answer fits.
    model::Answer ask(const model::Question& question, const Variant& variant = {});

    /// Runs the first slice of a search that is `interrupted`. The next `ask` finishes it.
    void begin(const model::Question& question) { begin_within(question, most_when_interrupted); }

    /// False if it needs a method that this Detour is too old to have.
    virtual bool can_ask(const model::Question& /*question*/) const { return true; }

    /// Asks them all as a game would, with nothing else in the loop, and counts the results. They differ only
    /// in where they ask.
    virtual std::size_t ask_all(std::span<const model::Question> questions, const Variant& variant) = 0;

    std::vector<Variant> other_variants;

private:
    virtual void begin_within(const model::Question& /*question*/, std::uint32_t /*nodes*/) {}
    virtual model::Answer ask_within(const model::Question& question, std::uint32_t room, std::uint32_t nodes,
                                     const Variant& variant) = 0;

    static constexpr std::uint32_t most_when_interrupted = 8192;  ///< since it cannot be asked again

    std::uint32_t room_ = 64;
    std::uint32_t nodes_ = 1024;
};

class AdaptedMesh;

/// A subject's mesh.
class World {
public:
    World(const Traits& traits, const MeshOptions& options) : traits_(traits), options_(options) {}
    virtual ~World() = default;

    const Traits& traits() const { return traits_; }
    const MeshOptions& options() const { return options_; }

    /// Of a query that the subject has. `classic` answers on either kind of mesh.
    virtual std::unique_ptr<Caller> caller(std::string_view query, Implementation implementation) const = 0;
    std::unique_ptr<Caller> caller(std::string_view query) const {
        return caller(query, traits_.implementation);
    }

    /// For tests of what is particular to one kind of mesh. One of the two is null.
    virtual const Mesh* own_mesh() const { return nullptr; }
    virtual const AdaptedMesh* adapted_mesh() const { return nullptr; }

    /// In all the tiles that it has ever taken, so no answer is longer.
    virtual std::size_t polygons_ever() const = 0;

    virtual std::optional<model::Ref> add(const Tile& tile, model::Ref restore) = 0;
    virtual Removal remove(model::Ref tile) = 0;
    virtual bool set_flags(model::Ref polygon, std::uint16_t flags) = 0;

    virtual model::Graph graph() const = 0;
    virtual std::optional<PortalEnds> portal(model::Ref from, model::Ref to) const = 0;

    /// One for each of the polygon's links, or none at all if the subject cannot be asked by link.
    virtual std::vector<PortalEnds> portals_by_link(model::Ref from) const = 0;

    /// Whether stock Detour's linker would have left this link out too.
    virtual bool is_stock_omission(model::Ref /*from*/, const model::Link& /*missing*/) const {
        return false;
    }

    /// Where tiles have fixed arrays of links: what is amiss if some link is neither in use nor free.
    virtual std::optional<std::string> find_lost_links() const { return std::nullopt; }

private:
    Traits traits_;
    MeshOptions options_;
};

class Subject {
public:
    virtual ~Subject() = default;
    virtual Traits traits() const = 0;

    /// A query that the table of targets gives it, and that this build cannot call.
    virtual bool lacks(std::string_view /*query*/) const { return false; }

    /// The functions of a later Detour, or of its crowd, that it does not have.
    virtual std::vector<std::string_view> missing_functions() const { return {}; }

    /// Whether it has a hash and a pool for refs of this width, and refuses an impossible pool.
    virtual bool has_width(unsigned ref_bits) const = 0;
    virtual bool refuses_bad_pools() const = 0;

    /// A Detour from before 2019 does not look for NaN or infinity, and one with fast maths cannot see them.
    /// Neither promises anything for them.
    virtual bool assumes_finite_numbers() const { return false; }

    virtual HashReading hash(std::uint64_t value, unsigned ref_bits) const = 0;

    /// Null if it refuses.
    virtual std::unique_ptr<Pool> make_pool(unsigned ref_bits, std::uint32_t capacity,
                                            std::uint32_t buckets) const = 0;

    /// For up to `capacity` nodes at once, of up to 65,535 in all. Null if it has none.
    virtual std::unique_ptr<NodeQueue> make_queue(std::uint32_t /*capacity*/, std::uint32_t /*nodes*/) const {
        return nullptr;
    }

    /// One answer for each vector path.
    virtual std::vector<bool> overlap(const model::Outline& a, const model::Outline& b,
                                      float tolerance) const = 0;

    /// The nearest options that it can have: a Detour has one width of refs.
    virtual MeshOptions fit(MeshOptions options) const = 0;
    virtual std::unique_ptr<World> make_world(const MeshOptions& fitted) const = 0;

    /// Hands a dtNavMesh these very bytes, unchecked, and asks what reads every array of them. Gives how many
    /// tiles it took. Throws `SubjectCrash` if Detour falls over.
    virtual std::size_t load_and_query(std::span<const std::vector<std::byte>> /*tiles*/,
                                       const MeshOptions& /*options*/) const {
        return 0;
    }
};

/// The subjects in this build: `vicinity` and `classic`; with Detour linked, `drop-in`; and with that or
/// an adapter, `detour`.
std::span<const Subject* const> all_subjects();

/// Stock behaviour on our own mesh, which is `classic` in a build with no Detour to make the links.
const Subject& classic_on_own_mesh();

/// Null if this build has none of that name.
const Subject* find_subject(std::string_view name);

/// Throws `Unsupported`, which lists the subjects, if there is none of that name.
const Subject& subject_named(std::string_view name);

/// The subject that VICINITY_SUBJECT names; or else with an adapter `detour`, and without, the `usual` one.
const Subject& subject_from_environment(std::string_view usual = "vicinity");

}  // namespace vicinity::subjects

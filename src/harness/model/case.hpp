#pragma once

#include <string>
#include <variant>

#include "harness/model/question.hpp"
#include "harness/model/tile.hpp"

// Everything that a check can be asked, as plain values.
namespace vicinity::model {

/// Each value is hashed at 64 bits, and its low half at 32.
struct HashCase {
    std::vector<std::uint64_t> values;
    friend bool operator==(const HashCase&, const HashCase&) = default;
};

struct PoolStep {
    enum class Kind : std::uint8_t { get, find, find_all, clear, fill };
    Kind kind = Kind::get;
    Ref ref = 0;              ///< not for `clear`
    std::uint8_t state = 0;   ///< 0 to 3; for `get`, `find` and `fill`
    std::uint32_t count = 0;  ///< for `fill`, which gets this many refs, rising from `ref`
    friend bool operator==(const PoolStep&, const PoolStep&) = default;
};

/// A pool with 16-bit indices, which must refuse a capacity or a bucket count that it cannot have.
struct PoolCase {
    unsigned ref_bits = 32;  ///< 32 or 64; with 32, refs are cut to their low half
    std::uint32_t capacity = 1;
    std::uint32_t buckets = 1;
    std::vector<PoolStep> steps;
    friend bool operator==(const PoolCase&, const PoolCase&) = default;
};

/// Totals are finite. `lower` takes its total off that of the waiting node `index`, counted round from the
/// oldest. `fill` pushes `index` nodes, with scattered totals up to its own.
struct QueueStep {
    enum class Kind : std::uint8_t { push, pop, lower, clear, fill };
    Kind kind = Kind::push;
    float total = 0;
    std::uint32_t index = 0;
    friend bool operator==(const QueueStep&, const QueueStep&) = default;
};

/// A step that the queue has no room for, or no node for, is passed over. At the end it is emptied.
struct QueueCase {
    std::uint32_t capacity = 1;
    std::vector<QueueStep> steps;
    friend bool operator==(const QueueCase&, const QueueCase&) = default;
};

/// Coordinates are finite, and so is the tolerance, which is not negative. An outline may be empty.
struct OverlapCase {
    Outline a;
    Outline b;
    float tolerance = 0;
    friend bool operator==(const OverlapCase&, const OverlapCase&) = default;
};

/// Steps name a tile by an id that no other `AddTile` has, so dropping a step renumbers nothing.
struct AddTile {
    std::uint32_t id = 0;
    Tile tile;
    std::optional<std::uint32_t> restores;  ///< an earlier tile, whose ref this one asks to have
    friend bool operator==(const AddTile&, const AddTile&) = default;
};

struct RemoveTile {
    std::uint32_t id = 0;
    friend bool operator==(const RemoveTile&, const RemoveTile&) = default;
};

/// A polygon of a tile that was added, and perhaps since removed. The index may be out of range.
struct Place {
    std::uint32_t tile = 0;
    std::uint32_t polygon = 0;
    friend bool operator==(const Place&, const Place&) = default;
};

struct SetFlags {
    Place place;
    std::uint16_t flags = 0;
    friend bool operator==(const SetFlags&, const SetFlags&) = default;
};

/// The query starts at the place's ref xor `question.start`, which is 0 except to forge a ref.
/// The centre and the radius may be any float, NaN included.
struct Ask {
    Place place;
    Question question;
    std::optional<Place> goal;
    friend bool operator==(const Ask&, const Ask&) = default;
};

using Step = std::variant<AddTile, RemoveTile, SetFlags, Ask>;

struct WorldCase {
    Settings settings;
    std::vector<Step> steps;
    friend bool operator==(const WorldCase&, const WorldCase&) = default;
};

/// Bytes for one of the parsers.
struct BytesCase {
    std::string bytes;
    friend bool operator==(const BytesCase&, const BytesCase&) = default;
};

using Body = std::variant<HashCase, PoolCase, OverlapCase, WorldCase, BytesCase, QueueCase>;

/// As a case's expected failure: a baseline has none here, so no cause is accepted.
inline constexpr std::string_view no_failure = "none";

struct Case {
    std::string target;  ///< a name from the table of targets
    Body body;
    /// The subject that the case was found on, and is replayed on unless another is named. May be empty.
    std::string subject;
    /// The failure that the case is kept to show on that subject. May be empty.
    std::string expected_failure;
    friend bool operator==(const Case&, const Case&) = default;
};

}  // namespace vicinity::model

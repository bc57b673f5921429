#pragma once

#include <memory>
#include <optional>
#include <string>

#include "harness/model/graph.hpp"
#include "harness/model/tile.hpp"

// The contract's links, and a subject's beside them.
namespace vicinity::oracle {

/// In world units: how far apart linked borders may lie, and how much of each end does not count.
inline constexpr double slack = 0.01F;

/// The `edge` of a link from the ground to an off-mesh polygon.
inline constexpr std::uint8_t no_edge = 0xff;

constexpr std::uint8_t opposite(std::uint8_t side) {
    return side == model::no_side ? side : static_cast<std::uint8_t>((side + 4) % 8);
}

std::string describe(model::Point point);

/// How closely a subject's links are held to the contract.
enum class Precision {
    /// Only a decision that double precision could not make is left to the subject.
    full,
    /// For Detour, which links in floats on absolute coordinates and may truncate to 255ths. It may be a step
    /// off at a portal's ends. Where its arithmetic could decide otherwise than the contract and does, that
    /// is an abstention.
    single,
};

struct LinkFault {
    enum class Kind { missing, extra, through_corner, wrong_order, wrong_portal, wrong_polygon };
    Kind kind = Kind::missing;
    model::Ref from = 0;
    model::Link link;     ///< as it should be; if it should not be, as it came
    std::string message;  ///< what was expected and what came
    /// A missing landing for which ground beyond the radius scores better, or only a detail mesh is within
    /// the climb.
    bool is_marginal = false;
};

struct LinkVerdict {
    /// The contract's graph. Where a decision was left to the subject, it has the subject's.
    model::Graph right;
    std::vector<LinkFault> faults;  ///< empty just when the subject's graph is right
    /// Polygons with two links by one edge to one target, of which rounding decides one. By rising ref.
    std::vector<model::Ref> with_doubtful_twins;
    std::size_t abstentions = 0;  ///< pairs of facing edges, and landings, that were too close to call
};

/// A model of a tiled mesh: it hands out refs and links tiles by brute force.
class Linker {
public:
    explicit Linker(const model::Settings& settings);
    Linker(Linker&&) noexcept;
    Linker& operator=(Linker&&) noexcept;
    ~Linker();

    /// The tile's ref, or none if its place is taken, no slot is free or it has more polygons than a ref
    /// can count. A `restore` other than 0 is a ref from a file, which fixes the slot and the salt.
    std::optional<model::Ref> add(const model::Tile& tile, model::Ref restore = 0);

    /// These two give false for a ref that names nothing, and change nothing then.
    bool remove(model::Ref tile);
    bool set_flags(model::Ref polygon, std::uint16_t flags);

    /// A ground polygon that is present, as its tile gave it.
    const model::Polygon& polygon(model::Ref ref) const;
    float climb_of(model::Ref polygon) const;

    /// Judges a subject's graph of the tiles now present.
    LinkVerdict judge(const model::Graph& claimed, Precision precision) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace vicinity::oracle

#pragma once

#include "harness/targets/straight/straight.hpp"

// A corridor as what a line has to meet, and the shortest line that does.
namespace vicinity::oracle {

/// A point nearer than this to the one before it, y included, takes that one's place.
inline constexpr double same_place = 1.0 / 16384;

/// An opening, or a point that every line has: the start, the end, or a connection's landing.
struct Gate {
    Ends ends;
    std::array<model::Point, 2> points;  ///< the ends, rounded and with their heights
    std::uint8_t flags = 0;              ///< of a point of the answer that lies here
    model::Ref polygon = 0;              ///< likewise
    const model::Node* node = nullptr;   ///< the polygon that an opening leads out of
    std::uint8_t edge = 0;
    double apart = 0;
    bool on_border = false;
    bool wants_crossing = false;

    bool is_point() const { return node == nullptr; }
};

Gate gate_at(const model::Point& point, std::uint8_t flags = 0, model::Ref polygon = 0);

struct Corridor {
    std::vector<const model::Node*> nodes;  ///< up to the first that is stale or not linked
    std::vector<Gate> gates;                ///< gate i leads into node i, and one more is the end
    bool partial = false;
};

/// The question's first polygon must be valid, and its points finite.
Corridor corridor_of(Ground& ground, const model::Question& question);

/// Whether the course meets the gates in order, when each is grown by `pad` and its own thickness.
bool meets_in_order(const Course& course, std::span<const Gate> gates, double pad);

struct Turn {
    std::size_t gate = 0;
    std::size_t end = 0;
    double travelled = 0;
};

/// The shortest path in the visibility graph of the gates' ends. The first and the last gate are points.
std::vector<Turn> shortest_line(std::span<const Gate> gates, double pad);

/// That line as a whole answer.
std::vector<model::Waypoint> waypoints_of(std::span<const Gate> gates, double pad);

/// Unlike the other distances, with y.
double distance_in_space(const model::Point& a, const model::Point& b);

}  // namespace vicinity::oracle

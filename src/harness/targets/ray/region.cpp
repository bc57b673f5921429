#include "harness/targets/ray/region.hpp"

#include <map>

namespace vicinity::oracle {

using model::Node;

RayRegion::RayRegion(Ground& ground, const Node& start, const model::Question& question,
                     const Strictness& strictness)
    : on_start_(start_on(ground, start, question.centre, strictness)),
      ray_{on_start_.value_or(spot_of(question.centre)), spot_of(question.end)},
      course_(ray_[0], ray_[1]) {
    // A subject may round the place where it enters, and then runs on a line of its own.
    const double doubt = !strictness.keeps(Rule::moved_start) ? slack_at(question.centre)
                         : on_start_ ? 1e-7 * distance(spot_of(question.centre), ray_[0])
                                     : 2 * float_step_at(start) + 1e-7 * distance(ray_[0], start);
    // A wider flood may bring in a wider tolerance, or a wider seam.
    std::vector<const Node*> nodes{&start};
    const auto needed = [&] { return slack_on(ground, nodes, strictness) + doubt + 2 * apart_; };
    do {
        slack_ = needed();
        flood(ground, start, question, strictness);
        nodes.clear();
        for (const Piece& piece : pieces_) nodes.push_back(piece.node);
    } while (slack_ < needed());

    double rounding = doubt;
    for (const Node* node : nodes) rounding = std::max(rounding, doubt + 2 * float_step_at(*node));
    blur_ = rounding + 2 * apart_;

    // A subject may round a start that it has moved, unless to a corner.
    const auto is_start = [&](const model::Point& corner) { return distance(spot_of(corner), ray_[0]) == 0; };
    const bool is_exact =
        covers(ring_of(start), spot_of(question.centre)) ||
        (on_start_ && doubt < ground.tolerance(start) && std::ranges::any_of(start.corners, is_start));
    if (!is_exact) margin_ = blur_;
    if (!strictness.keeps(Rule::grazing)) margin_ = slack_;
}

void RayRegion::flood(Ground& ground, const Node& start, const model::Question& question,
                      const Strictness& strictness) {
    pieces_ = {{&start}};
    std::map<const Node*, std::size_t> numbers{{&start, 0}};
    for (std::size_t i = 0; i < pieces_.size(); ++i) {
        for (Way& opening : ways_from(ground, *pieces_[i].node, question, strictness)) {
            if (!meeting(opening.own, slack_ + opening.apart)) continue;
            apart_ = std::max(apart_, opening.apart);
            const Node* target = ground.graph().find(opening.target);
            const std::size_t to = numbers.try_emplace(target, pieces_.size()).first->second;
            if (to == pieces_.size()) pieces_.push_back({target});
            pieces_[i].doors.push_back({std::move(opening), to});
        }
    }
}

std::optional<Meeting> RayRegion::meeting(const Ends& ends, double radius) const {
    const std::optional<Meeting> found = course_.meeting(ends, radius);
    if (!found || found->last < -radius || found->first > course_.length() + radius) return {};
    return found;
}

double RayRegion::exit_from(const Node& node, double radius) const {
    double first = endless;
    double last = -endless;
    for (const std::uint8_t i : node.edges()) {
        if (const auto found = course_.meeting(ends_of(node, i), radius)) {
            first = std::min(first, found->first);
            last = std::max(last, found->last);
        }
    }
    return last < -radius || first > course_.length() + radius ? -endless : std::max(last, 0.0);
}

double RayRegion::entry(double radius) const {
    const Node& start = *pieces_[0].node;
    double first = on_start_ ? 0 : endless;
    for (const std::uint8_t i : start.edges())
        if (const auto found = meeting(ends_of(start, i), radius))
            first = std::min(first, std::max(found->first, 0.0));
    return first;
}

double RayRegion::sure_entry() const {
    if (on_start_) return 0;
    const Node& start = *pieces_[0].node;
    double last = 0;
    for (const double offset : {margin_, -margin_}) {
        double first = endless;
        for (const std::uint8_t i : start.edges()) {
            const auto found = course_.meeting(ends_of(start, i), 0, offset);
            if (found && found->first > margin_) first = std::min(first, found->first);
        }
        last = std::max(last, first + margin_);
    }
    return last < course_.length() ? last : endless;
}

bool RayRegion::crosses(const Door& door, double margin) const {
    const auto found = course_.meeting(door.opening.own, margin);
    return found && found->from > 0 && found->to < 1 && found->first > margin &&
           found->last < course_.length() - margin;
}

/// A polygon is convex only to within rounding, so a ray may leave it at a dent and come back.
bool RayRegion::passes_dent(const Node& node) const {
    const std::vector<Spot> ring = ring_of(node);
    if (std::ranges::none_of(ring, [&](Spot corner) { return std::abs(course_.aside(corner)) <= slack_; }))
        return false;
    bool left = false;
    bool right = false;
    for (const std::uint8_t i : node.edges()) {
        for (const Spot& corner : ring) {
            const int side = side_of(corner, ends_of(node, i));
            left = left || side > 0;
            right = right || side < 0;
        }
    }
    return left && right;
}

double RayRegion::sure_exit_from(const Node& node) const {
    if (margin_ == 0 && covers(ring_of(node), ray_[1])) return endless;
    double left = 0;
    double right = 0;
    for (const std::uint8_t i : node.edges()) {
        const Ends edge = ends_of(node, i);
        if (margin_ > 0) {
            if (const auto found = course_.meeting(edge, 0, margin_)) left = std::max(left, found->last);
            if (const auto found = course_.meeting(edge, 0, -margin_)) right = std::max(right, found->last);
        } else if (touch(ray_, edge)) {
            // At a grazing angle, doubles place a crossing only roughly.
            const auto found = course_.meeting(edge, 1e-6 * blur_);
            if (found) left = std::max(left, found->first);
            if (touch(ray_, {edge[0], edge[0]})) left = std::max(left, course_.along(edge[0]));
        }
    }
    if (margin_ == 0) return left;
    const double exit = std::min(left, right) - margin_;
    return exit > course_.length() ? endless : exit;
}

double RayRegion::sure_reach(std::size_t from, double beyond) const {
    double reach = 0;
    Path queue{from};
    std::vector<bool> is_queued(pieces_.size());
    is_queued[from] = true;
    for (std::size_t i = 0; i < queue.size() && reach < endless; ++i) {
        const Piece& piece = pieces_[queue[i]];
        if (passes_dent(*piece.node)) continue;
        reach = std::max(reach, sure_exit_from(*piece.node));
        for (const Door& door : piece.doors) {
            if (is_queued[door.to]) continue;
            const Way& opening = door.opening;
            const bool is_sure = opening.has_rival ? crosses(door, 2 * slack_)
                                 : margin_ > 0     ? crosses(door, margin_)
                                                   : touch(ray_, opening.own) && touch(ray_, opening.facing);
            const auto found = meeting(opening.own, slack_);
            is_queued[door.to] = is_sure && found && found->first > beyond;
            if (is_queued[door.to]) queue.push_back(door.to);
        }
    }
    return reach;
}

RayRegion::Path RayRegion::Reached::path_to(std::size_t piece) const {
    Path path{piece};
    while (path.back() != 0) path.push_back(before[path.back()]);
    std::ranges::reverse(path);
    return path;
}

RayRegion::Reached RayRegion::reached(double radius) const {
    Reached found{{}, std::vector<std::size_t>(pieces_.size())};
    std::vector<bool> seen(pieces_.size());
    std::vector<std::pair<std::size_t, std::size_t>> stack{{0, 0}};
    while (!stack.empty()) {
        const auto [piece, before] = stack.back();
        stack.pop_back();
        if (seen[piece]) continue;
        seen[piece] = true;
        found.pieces.push_back(piece);
        found.before[piece] = before;
        const std::vector<Door>& doors = pieces_[piece].doors;
        for (std::size_t i = doors.size(); i-- > 0;)
            if (!seen[doors[i].to] && meeting(doors[i].opening.own, radius))
                stack.emplace_back(doors[i].to, piece);
    }
    return found;
}

}  // namespace vicinity::oracle

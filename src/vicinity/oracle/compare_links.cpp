#include "vicinity/oracle/compare_links.hpp"

#include <algorithm>
#include <cstdint>
#include <string>

#include <fmt/core.h>

#include "vicinity/oracle/link_constants.hpp"

namespace vicinity::oracle {
namespace {

using model::Link;
using Kind = LinkFault::Kind;

constexpr std::size_t unpaired = static_cast<std::size_t>(-1);

std::string describe_link(const Link& link) {
    std::string text = fmt::format("link to {} by edge {}", link.target, link.edge);
    if (link.side != model::no_side) text += fmt::format(", side {}", link.side);
    if (link.from != 0 || link.to != 255) text += fmt::format(", open {}..{}", link.from, link.to);
    if (link.landing != model::Point{}) text += ", landing at " + describe(link.landing);
    return text;
}

class Comparison {
public:
    Comparison(std::span<const ExpectedLink> expected, std::span<const Link> claimed, Precision precision,
               model::Node& node)
        : expected_(expected), claimed_(claimed), precision_(precision), node_(node) {}

    /// One pass with no heap, which nearly every right list passes. False proves nothing.
    bool plainly_right() const {
        auto due = expected_.begin();
        for (const Link& link : claimed_) {
            if (is_left_to_subject(link)) continue;
            while (due != expected_.end() && !due->required && !due->admits(link)) ++due;
            if (due == expected_.end() || !due->admits(link)) return false;
            ++due;
        }
        return std::none_of(due, expected_.end(), [](const ExpectedLink& rest) { return rest.required; });
    }

    void explain(std::vector<LinkFault>& faults) {
        partners_.assign(expected_.size(), unpaired);
        taken_.assign(claimed_.size(), false);
        pair_in_order();
        pair_leftovers(&ExpectedLink::admits, Kind::wrong_order, faults);
        pair_leftovers(&ExpectedLink::has_route_of, Kind::wrong_portal, faults);
        for (std::size_t i = 0; i < expected_.size(); ++i) {
            if (partners_[i] != unpaired || !expected_[i].required) continue;
            const Link& link = expected_[i].link;
            faults.push_back(
                {Kind::missing, node_.ref, link,
                 fmt::format("polygon {}: expected a {}, got none", node_.ref, describe_link(link))});
        }
        for (std::size_t j = 0; j < claimed_.size(); ++j) {
            if (taken_[j] || is_left_to_subject(claimed_[j])) continue;
            faults.push_back(
                {Kind::extra, node_.ref, claimed_[j],
                 fmt::format("polygon {}: expected no {}, got one", node_.ref, describe_link(claimed_[j]))});
        }
        write_right_links();
    }

private:
    bool is_left_to_subject(const Link& link) const {
        return precision_ == Precision::single && (node_.off_mesh || link.edge == no_edge);
    }

    /// The longest common subsequence. Required links count double, so a right list pairs up wholly.
    void pair_in_order() {
        const std::size_t width = claimed_.size() + 1;
        std::vector<std::uint32_t> table((expected_.size() + 1) * width);
        const auto best = [&](std::size_t i, std::size_t j) -> std::uint32_t& {
            return table[i * width + j];
        };
        const auto if_paired = [&](std::size_t i, std::size_t j) {
            return expected_[i].admits(claimed_[j]) ? best(i + 1, j + 1) + (expected_[i].required ? 2 : 1)
                                                    : 0;
        };
        for (std::size_t i = expected_.size(); i-- > 0;) {
            for (std::size_t j = claimed_.size(); j-- > 0;) {
                best(i, j) = std::max({if_paired(i, j), best(i + 1, j), best(i, j + 1)});
            }
        }
        for (std::size_t i = 0, j = 0; best(i, j) > 0;) {
            if (best(i, j) == if_paired(i, j)) {
                taken_[j] = true;
                partners_[i++] = j++;
            } else if (best(i, j) == best(i + 1, j)) {
                ++i;
            } else {
                ++j;
            }
        }
    }

    void pair_leftovers(bool (ExpectedLink::*fits)(const Link&) const, Kind kind,
                        std::vector<LinkFault>& faults) {
        for (std::size_t i = 0; i < expected_.size(); ++i) {
            for (std::size_t j = 0; j < claimed_.size() && partners_[i] == unpaired; ++j) {
                if (taken_[j] || !(expected_[i].*fits)(claimed_[j])) continue;
                taken_[j] = true;
                partners_[i] = j;
                faults.push_back(
                    {kind, node_.ref, expected_[i].link,
                     fmt::format("polygon {}: expected a {} in place {}, got a {} in place {}", node_.ref,
                                 describe_link(expected_[i].link), i, describe_link(claimed_[j]), j)});
            }
        }
    }

    void write_right_links() {
        // Links left to the subject stay ahead of the ones that they were ahead of.
        std::size_t passed = 0;
        const auto pass_up_to = [&](std::size_t end) {
            for (; passed < end; ++passed) {
                if (is_left_to_subject(claimed_[passed])) node_.links.push_back(claimed_[passed]);
            }
        };
        for (std::size_t i = 0; i < expected_.size(); ++i) {
            const ExpectedLink& due = expected_[i];
            if (const std::size_t j = partners_[i]; j != unpaired) {
                pass_up_to(j);
                node_.links.push_back(due.admits(claimed_[j]) ? claimed_[j] : due.link);
            } else if (due.required) {
                node_.links.push_back(due.link);
            }
        }
        pass_up_to(claimed_.size());
    }

    std::span<const ExpectedLink> expected_;
    std::span<const Link> claimed_;
    Precision precision_;
    model::Node& node_;
    std::vector<std::size_t> partners_;  ///< for each due, a claimed link
    std::vector<bool> taken_;            ///< for each claimed link
};

}  // namespace

void compare_links(std::span<const ExpectedLink> expected, std::span<const Link> claimed, Precision precision,
                   model::Node& node, std::vector<LinkFault>& faults) {
    Comparison comparison(expected, claimed, precision, node);
    if (comparison.plainly_right()) {
        node.links.assign(claimed.begin(), claimed.end());
    } else {
        comparison.explain(faults);
    }
}

}  // namespace vicinity::oracle

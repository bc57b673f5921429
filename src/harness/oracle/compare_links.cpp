#include <fmt/core.h>

#include "harness/oracle/expected_links.hpp"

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

struct LinkComparison {
    std::span<const ExpectedLink> expected;
    std::span<const Link> claimed;
    model::Node& node;
    std::vector<std::size_t> partners;  ///< for each that is expected, a claimed link
    std::vector<bool> taken;            ///< for each claimed link

    /// One pass with no heap, which nearly every right list passes. False proves nothing.
    bool plainly_right() const {
        auto link = claimed.begin();
        for (const ExpectedLink& due : expected)
            if (due.contract != Certainty::no && link != claimed.end() && due.admits(*link))
                ++link;
            else if (due.contract == Certainty::yes)
                return false;
        return link == claimed.end();
    }

    void explain(LinkVerdict& verdict) {
        std::vector<LinkFault>& faults = verdict.faults;
        partners.assign(expected.size(), unpaired);
        taken.assign(claimed.size(), false);
        pair_in_order();
        pair_leftovers(&ExpectedLink::admits, Kind::wrong_order, faults);
        pair_leftovers(&ExpectedLink::has_route_of, Kind::wrong_portal, faults);
        for (std::size_t i = 0; i < expected.size(); ++i) judge_link(i, verdict);
        for (std::size_t j = 0; j < claimed.size(); ++j)
            if (!taken[j]) faults.push_back(extra(Kind::extra, claimed[j]));
    }

    LinkFault extra(Kind kind, const Link& link) const {
        return {kind, node.ref, link,
                fmt::format("polygon {}: expected no {}, got one", node.ref, describe_link(link))};
    }

    /// Gives the node this link if it is to have it.
    void judge_link(std::size_t index, LinkVerdict& verdict) {
        const ExpectedLink& due = expected[index];
        const Link* const came = partners[index] == unpaired ? nullptr : &claimed[partners[index]];
        if (came != nullptr && due.through_corner) {
            verdict.faults.push_back(extra(Kind::through_corner, *came));
        } else if (came != nullptr) {
            node.links.push_back(due.admits(*came) ? *came : due.link);
            verdict.abstentions += due.contract == Certainty::no ? 1 : 0;
        } else if (due.required) {
            node.links.push_back(due.link);
            verdict.faults.push_back(
                {Kind::missing, node.ref, due.link,
                 fmt::format("polygon {}: expected a {}, got none", node.ref, describe_link(due.link)),
                 due.is_marginal});
        } else {
            verdict.abstentions += due.contract == Certainty::yes ? 1 : 0;
        }
    }

    /// The longest common subsequence. Required links count double, so a right list pairs up wholly.
    void pair_in_order() {
        const std::size_t width = claimed.size() + 1;
        std::vector<std::uint32_t> table((expected.size() + 1) * width);
        const auto best = [&](std::size_t i, std::size_t j) -> std::uint32_t& {
            return table[i * width + j];
        };
        const auto if_paired = [&](std::size_t i, std::size_t j) {
            return expected[i].admits(claimed[j])
                       ? best(i + 1, j + 1) + (expected[i].required && !expected[i].is_marginal ? 2 : 1)
                       : 0;
        };
        for (std::size_t i = expected.size(); i-- > 0;)
            for (std::size_t j = claimed.size(); j-- > 0;)
                best(i, j) = std::max({if_paired(i, j), best(i + 1, j), best(i, j + 1)});
        for (std::size_t i = 0, j = 0; best(i, j) > 0;) {
            if (best(i, j) == if_paired(i, j)) {
                taken[j] = true;
                partners[i++] = j++;
            } else if (best(i, j) == best(i + 1, j)) {
                ++i;
            } else {
                ++j;
            }
        }
    }

    void pair_leftovers(bool (ExpectedLink::*fits)(const Link&) const, Kind kind,
                        std::vector<LinkFault>& faults) {
        for (std::size_t i = 0; i < expected.size(); ++i) {
            for (std::size_t j = 0; j < claimed.size() && partners[i] == unpaired; ++j) {
                if (taken[j] || !(expected[i].*fits)(claimed[j])) continue;
                taken[j] = true;
                partners[i] = j;
                faults.push_back(
                    {kind, node.ref, expected[i].link,
                     fmt::format("polygon {}: expected a {} in place {}, got a {} in place {}", node.ref,
                                 describe_link(expected[i].link), i, describe_link(claimed[j]), j)});
            }
        }
    }
};

}  // namespace

void compare_links(std::span<const ExpectedLink> expected, std::span<const Link> claimed, model::Node& node,
                   LinkVerdict& verdict) {
    LinkComparison comparison{expected, claimed, node};
    if (!comparison.plainly_right()) return comparison.explain(verdict);
    node.links.assign(claimed.begin(), claimed.end());
}

}  // namespace vicinity::oracle

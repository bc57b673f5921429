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

class LinkComparison {
public:
    LinkComparison(std::span<const ExpectedLink> expected, std::span<const Link> claimed, model::Node& node)
        : expected_(expected), claimed_(claimed), node_(node) {}

    /// One pass with no heap, which nearly every right list passes. False proves nothing.
    bool plainly_right() const {
        auto link = claimed_.begin();
        for (const ExpectedLink& due : expected_) {
            if (due.contract != Certainty::no && link != claimed_.end() && due.admits(*link)) {
                ++link;
            } else if (due.contract == Certainty::yes) {
                return false;
            }
        }
        return link == claimed_.end();
    }

    void explain(LinkVerdict& verdict) {
        std::vector<LinkFault>& faults = verdict.faults;
        partners_.assign(expected_.size(), unpaired);
        taken_.assign(claimed_.size(), false);
        pair_in_order();
        pair_leftovers(&ExpectedLink::admits, Kind::wrong_order, faults);
        pair_leftovers(&ExpectedLink::has_route_of, Kind::wrong_portal, faults);
        for (std::size_t i = 0; i < expected_.size(); ++i) judge_link(i, verdict);
        for (std::size_t j = 0; j < claimed_.size(); ++j) {
            if (!taken_[j]) faults.push_back(extra(Kind::extra, claimed_[j]));
        }
    }

private:
    LinkFault extra(Kind kind, const Link& link) const {
        return {kind, node_.ref, link,
                fmt::format("polygon {}: expected no {}, got one", node_.ref, describe_link(link))};
    }

    /// Gives the node this link if it is to have it.
    void judge_link(std::size_t index, LinkVerdict& verdict) {
        const ExpectedLink& due = expected_[index];
        const Link* const came = partners_[index] == unpaired ? nullptr : &claimed_[partners_[index]];
        if (came != nullptr && due.through_corner) {
            verdict.faults.push_back(extra(Kind::through_corner, *came));
        } else if (came != nullptr) {
            node_.links.push_back(due.admits(*came) ? *came : due.link);
            verdict.abstentions += due.contract == Certainty::no ? 1 : 0;
        } else if (due.required) {
            node_.links.push_back(due.link);
            verdict.faults.push_back(
                {Kind::missing, node_.ref, due.link,
                 fmt::format("polygon {}: expected a {}, got none", node_.ref, describe_link(due.link)),
                 due.is_marginal});
        } else {
            verdict.abstentions += due.contract == Certainty::yes ? 1 : 0;
        }
    }

    /// The longest common subsequence. Required links count double, so a right list pairs up wholly.
    void pair_in_order() {
        const std::size_t width = claimed_.size() + 1;
        std::vector<std::uint32_t> table((expected_.size() + 1) * width);
        const auto best = [&](std::size_t i, std::size_t j) -> std::uint32_t& {
            return table[i * width + j];
        };
        const auto if_paired = [&](std::size_t i, std::size_t j) {
            return expected_[i].admits(claimed_[j])
                       ? best(i + 1, j + 1) + (expected_[i].required && !expected_[i].is_marginal ? 2 : 1)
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

    std::span<const ExpectedLink> expected_;
    std::span<const Link> claimed_;
    model::Node& node_;
    std::vector<std::size_t> partners_;  ///< for each due, a claimed link
    std::vector<bool> taken_;            ///< for each claimed link
};

}  // namespace

void compare_links(std::span<const ExpectedLink> expected, std::span<const Link> claimed, model::Node& node,
                   LinkVerdict& verdict) {
    LinkComparison comparison(expected, claimed, node);
    if (comparison.plainly_right()) {
        node.links.assign(claimed.begin(), claimed.end());
    } else {
        comparison.explain(verdict);
    }
}

}  // namespace vicinity::oracle

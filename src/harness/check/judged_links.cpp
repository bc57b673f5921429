#include "harness/check/judged_links.hpp"

#include "harness/subjects/convert.hpp"

namespace vicinity::check {
namespace {

oracle::Linker model_of(const io::Level& level, const subjects::LoadedLevel& loaded) {
    oracle::Linker model(subjects::to_model(loaded.numbering.options()));
    for (std::size_t i = 0; i < level.tiles.size(); ++i)
        if (!loaded.crashes.contains(i))
            model.add(subjects::to_model(level.tiles[i].tile), loaded.numbering.tile_ref(i));
    return model;
}

/// Whether the fault is in the landings of a connection that has landed on a thin polygon.
bool lands_on_thin_ground(const oracle::LinkFault& fault, const JudgedLinks& links) {
    const model::Node* const connection =
        links.claimed.find(fault.link.edge == oracle::no_edge ? fault.link.target : fault.from);
    return connection != nullptr && connection->off_mesh &&
           std::ranges::any_of(connection->links, [&](const model::Link& link) {
               const model::Node* const ground = links.verdict.right.find(link.target);
               return ground != nullptr && !ground->off_mesh &&
                      is_too_thin_for_old_heights(links.linker->polygon(link.target));
           });
}

const Cause& cause_of(const oracle::LinkFault& fault, const subjects::World& world,
                      const JudgedLinks& links) {
    if (fault.kind == oracle::LinkFault::Kind::extra && world.traits().era == subjects::Era::until_2016) {
        const model::Node& from = *links.claimed.find(fault.from);
        if ((from.off_mesh || fault.link.edge == oracle::no_edge) &&
            std::ranges::count(from.links, fault.link) > 1)
            return doubled_link;
    }
    if (fault.kind == oracle::LinkFault::Kind::through_corner) return false_link;
    const bool is_stock = fault.kind == oracle::LinkFault::Kind::missing &&
                          (fault.is_marginal || world.is_stock_omission(fault.from, fault.link));
    if (is_stock) return missing_link;
    return world.traits().era != subjects::Era::current && lands_on_thin_ground(fault, links) ? old_landing
                                                                                              : unexplained;
}

/// Detour promises no order of links, so a fork is held to its own.
void adopt_order(const model::Graph& claimed, oracle::LinkVerdict& verdict) {
    std::erase_if(verdict.faults, [&](const oracle::LinkFault& fault) {
        if (fault.kind != oracle::LinkFault::Kind::wrong_order) return false;
        const std::vector<model::Link>& own = claimed.find(fault.from)->links;
        std::ranges::sort(verdict.right.at(fault.from).links, {},
                          [&](const model::Link& link) { return std::ranges::find(own, link); });
        return true;
    });
}

/// The cure walks all that an edge shares with a polygon, once it has any link to it.
std::optional<model::Graph> with_twins_of_links(const model::Graph& searched, JudgedLinks& links) {
    std::optional<model::Graph> walked;
    for (const oracle::LinkFault& fault : links.verdict.faults) {
        const auto is_twin = [&fault](const model::Link& link) {
            return link.target == fault.link.target && link.edge == fault.link.edge;
        };
        if (fault.kind != oracle::LinkFault::Kind::missing || fault.link.side == model::no_side) continue;
        const std::vector<model::Link>& claimed = links.claimed.find(fault.from)->links;
        const auto twin = std::ranges::find_if(claimed, is_twin);
        if (twin == claimed.end()) continue;
        if (!walked) walked = searched;
        links.lacking_twins.insert(fault.from);
        std::vector<model::Link>& known = walked->at(fault.from).links;
        // Its twin may be a false link, and gone; it then takes that one's place.
        const auto is_later = [&](const model::Link& link) {
            return std::find(twin + 1, claimed.end(), link) != claimed.end();
        };
        known.insert(std::ranges::find_if(known, is_later), fault.link);
    }
    return walked;
}

}  // namespace

double plumpness(const oracle::Triangle& triangle) {
    const auto [a, b, c] =
        std::array{oracle::spot_of(triangle[0]), oracle::spot_of(triangle[1]), oracle::spot_of(triangle[2])};
    const double longest = std::max({oracle::distance(a, b), oracle::distance(b, c), oracle::distance(c, a)});
    return longest > 0 ? std::abs((b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x)) / longest / longest
                       : 0;
}

bool is_too_thin_for_old_heights(const model::Polygon& polygon) {
    return std::ranges::any_of(oracle::triangles_of(polygon),
                               [](const oracle::Triangle& triangle) { return plumpness(triangle) <= 0.04; });
}

Accepted unavoidable_causes(const subjects::Traits& subject) {
    if (subject.stock_queries()) return parse_accepted({"known"});
    return subject.stock_links ? Accepted{{&missing_link, &false_link, find_cause("outside-cell")}}
                               : Accepted{};
}

JudgedLinks::JudgedLinks(const subjects::World& world, std::shared_ptr<const oracle::Linker> model)
    : linker(std::move(model)),
      claimed(world.graph()),
      verdict(linker->judge(
          claimed, world.traits().stock_links ? oracle::Precision::single : oracle::Precision::full)) {
    if (world.traits().implementation == subjects::Implementation::detour) adopt_order(claimed, verdict);
    for (const oracle::LinkFault& fault : verdict.faults) {
        if (causes.emplace_back(&cause_of(fault, world, *this)) != &false_link) continue;
        if (!less_false_links) less_false_links = claimed;
        std::vector<model::Link>& links = less_false_links->at(fault.from).links;
        links.erase(std::ranges::find(links, fault.link));
    }
    with_twins = with_twins_of_links(less_false_links ? *less_false_links : claimed, *this);
}

void JudgedLinks::set_flags(model::Ref polygon, std::uint16_t flags) {
    claimed.at(polygon).flags = verdict.right.at(polygon).flags = flags;
    if (less_false_links) less_false_links->at(polygon).flags = flags;
    if (with_twins) with_twins->at(polygon).flags = flags;
}

JudgedLinks::JudgedLinks(const io::Level& level, const subjects::LoadedLevel& loaded)
    : JudgedLinks(*loaded.world, std::make_shared<const oracle::Linker>(model_of(level, loaded))) {}

}  // namespace vicinity::check

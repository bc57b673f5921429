#include "vicinity/check/judged_links.hpp"

#include <algorithm>

#include "vicinity/subjects/convert.hpp"

namespace vicinity::check {
namespace {

oracle::Linker model_of(const io::Level& level, const subjects::LoadedLevel& loaded) {
    oracle::Linker model(subjects::to_model(loaded.numbering.options()));
    for (std::size_t i = 0; i < level.tiles.size(); ++i) {
        if (!loaded.crashes.contains(i))
            model.add(subjects::to_model(level.tiles[i].tile), loaded.numbering.tile_ref(i));
    }
    return model;
}

const Cause& cause_of(const oracle::LinkFault& fault, const subjects::World& world) {
    if (fault.kind == oracle::LinkFault::Kind::through_corner) return false_link;
    const bool is_stock = fault.kind == oracle::LinkFault::Kind::missing &&
                          (fault.stock_may_omit || world.is_stock_omission(fault.from, fault.link));
    return is_stock ? missing_link : unexplained;
}

}  // namespace

Accepted unavoidable_causes(const subjects::Traits& subject) {
    if (subject.stock_queries()) return parse_accepted({"known"});
    return subject.stock_links ? Accepted{&missing_link, &false_link} : Accepted{};
}

JudgedLinks::JudgedLinks(const subjects::World& world, const oracle::Linker& model)
    : linker(&model),
      claimed(world.graph()),
      verdict(model.judge(claimed,
                          world.traits().stock_links ? oracle::Precision::single : oracle::Precision::full)) {
    for (const oracle::LinkFault& fault : verdict.faults) {
        if (causes.emplace_back(&cause_of(fault, world)) != &false_link) continue;
        if (!less_false_links) less_false_links = claimed;
        std::vector<model::Link>& links =
            less_false_links->nodes[claimed.find(fault.from) - claimed.nodes.data()].links;
        links.erase(std::ranges::find(links, fault.link));
    }
}

std::vector<const model::Graph*> JudgedLinks::walked_by(const subjects::Traits& subject) const {
    if (!less_false_links || subject.implementation == subjects::Implementation::classic) return {&claimed};
    if (subject.stock_queries()) return {&claimed, &*less_false_links};
    return {&*less_false_links};
}

JudgedLinks::JudgedLinks(const io::Level& level, const subjects::LoadedLevel& loaded)
    : JudgedLinks(*loaded.world, std::make_shared<const oracle::Linker>(model_of(level, loaded))) {}

JudgedLinks::JudgedLinks(const subjects::World& world, std::shared_ptr<const oracle::Linker> model)
    : JudgedLinks(world, *model) {
    own_linker_ = std::move(model);
}

}  // namespace vicinity::check

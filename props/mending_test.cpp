// mend_links brings a dtNavMesh's links up to the contract, or says which it could not make.

#ifdef VICINITY_WITH_DETOUR

#include <gtest/gtest.h>

#include <set>

#include "harness/check/world_run.hpp"
#include "harness/subjects/convert.hpp"
#include "harness/subjects/detour_mesh.hpp"
#include "props/engine.hpp"
#include "vicinity/detour/cure.hpp"

namespace vicinity::props::mending_test {
namespace {

using Kind = oracle::LinkFault::Kind;
using Pairs = std::set<std::pair<model::Ref, model::Ref>>;

struct Counts {
    int judged = 0;
    int mended = 0;
    int partly_mended = 0;
    int out_of_order = 0;
};

/// Two meshes that Detour links, of which one is mended after each tile.
class MendedWorld {
public:
    MendedWorld(const model::WorldCase& world, const subjects::Subject& subject)
        : stock_(subject.make_world(check::options_for(world, subject))),
          mended_(subject.make_world(stock_->options())),
          model_(subjects::to_model(stock_->options())) {}

    void add(const model::AddTile& step) {
        const model::Ref restore = step.restores ? tiles_.at(*step.restores) : 0;
        const model::Ref ref = tiles_[step.id] = model_.add(step.tile, restore).value_or(0);
        for (subjects::World* world : {stock_.get(), mended_.get()})
            world->add(subjects::to_library(step.tile), restore);
        just_reported_ = ref == 0 ? Pairs() : mend(ref);
        reported_.insert(just_reported_.begin(), just_reported_.end());
        newest_ = ref;
    }

    void remove(const model::RemoveTile& step) {
        judge_stock(stock_->graph());  // an end that has been landed stays there when its ground goes
        model_.remove(tiles_.at(step.id));
        for (subjects::World* world : {stock_.get(), mended_.get()}) world->remove(tiles_.at(step.id));
        just_reported_.clear();
        newest_ = 0;
    }

    void judge(Counts& counts) {
        if (const auto lost = mended_->find_lost_links()) check::stop("link-count", *lost);
        const model::Graph graph = mended_->graph();
        Pairs missing;
        const oracle::LinkVerdict verdict = judge_mended(graph, missing);
        bool out_of_order = false;
        for (const oracle::LinkFault& fault : verdict.faults) {
            const std::pair pair{fault.from, fault.link.target};
            if (fault.kind == Kind::wrong_order) {
                out_of_order = true;
            } else if (fault.kind == Kind::missing && reported_.contains(pair)) {
                missing.insert(pair);
            } else {
                check::stop("mended-links", fault.message);
            }
        }
        if (verdict.abstentions == 0 && !std::ranges::includes(missing, just_reported_))
            check::stop("mended-report", "expected: only missing links to be reported\ncame:     another");

        const model::Graph unmended = stock_->graph();
        const oracle::LinkVerdict of_stock = judge_stock(unmended);
        if (!had_fault_ && graph.nodes != unmended.nodes)
            check::stop("mended-harm",
                        "expected: links that were right to stay as they were\ncame:     a change");

        if (newest_ != 0) mend(newest_);
        if (mended_->graph().nodes != graph.nodes)
            check::stop("mended-twice", "expected: no change from mending again\ncame:     a change");

        ++counts.judged;
        counts.mended += !of_stock.faults.empty() && missing.empty() ? 1 : 0;
        counts.partly_mended += missing.empty() ? 0 : 1;
        counts.out_of_order += out_of_order ? 1 : 0;
    }

private:
    /// Where polygons tie for a landing, the oracle goes by the link. If that is unmade, and was reported to
    /// another polygon than the oracle names, it is shown the link to judge, which then joins `shown`.
    oracle::LinkVerdict judge_mended(model::Graph graph, Pairs& shown) {
        const oracle::LinkVerdict verdict = model_.judge(graph, oracle::Precision::single);
        Pairs unexplained = reported_;
        for (const oracle::LinkFault& fault : verdict.faults)
            unexplained.erase({fault.from, fault.link.target});
        for (const oracle::LinkFault& fault : verdict.faults) {
            if (fault.kind != Kind::missing || reported_.contains({fault.from, fault.link.target})) continue;
            const auto node = std::ranges::find(graph.nodes, fault.from, &model::Node::ref);
            const auto report = std::ranges::find_if(unexplained, [&](const auto& pair) {
                return pair.first == fault.from && graph.find(pair.second) != nullptr &&
                       slot_of(pair.second) == slot_of(fault.link.target);
            });
            if (!node->off_mesh || report == unexplained.end()) continue;
            node->links.insert(node->links.begin(), fault.link)->target = report->second;
            shown.insert(unexplained.extract(report));
        }
        return shown.empty() ? verdict : model_.judge(graph, oracle::Precision::single);
    }

    unsigned slot_of(model::Ref polygon) const {
        return subjects::nav_mesh_of(*mended_->adapted_mesh()).decodePolyIdTile(subjects::to_detour(polygon));
    }

    oracle::LinkVerdict judge_stock(const model::Graph& unmended) {
        oracle::LinkVerdict verdict = model_.judge(unmended, oracle::Precision::single);
        had_fault_ |= !verdict.faults.empty() || verdict.abstentions != 0;
        return verdict;
    }

    Pairs mend(model::Ref tile) {
        int count = 0;
        cure::mend_links(subjects::nav_mesh_of(*mended_->adapted_mesh()), subjects::to_detour(tile), &count,
                         unmade_.data(), static_cast<int>(unmade_.size()));
        Pairs pairs;
        for (int i = 0; i < count; ++i) pairs.emplace(unmade_.at(i).from, unmade_.at(i).to);
        return pairs;
    }

    std::unique_ptr<subjects::World> stock_;
    std::unique_ptr<subjects::World> mended_;
    oracle::Linker model_;
    std::map<std::uint32_t, model::Ref> tiles_;
    std::vector<cure::UnmadeLink> unmade_{8192};
    Pairs reported_;
    Pairs just_reported_;
    model::Ref newest_ = 0;  ///< if the last change added it
    bool had_fault_ = false;
};

TEST(Mending, LeavesNoFaultThatItDoesNotReport) {
    const subjects::Subject& subject = subjects::subject_named("drop-in");
    Counts counts;
    expect_law("portal", 3000, subject, [&](const model::Case& tried) {
        const auto& world = std::get<model::WorldCase>(tried.body);
        MendedWorld run(world, subject);
        for (const model::Step& step : world.steps) {
            if (const auto* add = std::get_if<model::AddTile>(&step)) run.add(*add);
            if (const auto* remove = std::get_if<model::RemoveTile>(&step)) run.remove(*remove);
            if (std::holds_alternative<model::Ask>(step)) run.judge(counts);
        }
    });
    std::printf(
        "of %d meshes, %d were mended wholly and %d in part; %d had links in another order than the "
        "contract's\n",
        counts.judged, counts.mended, counts.partly_mended, counts.out_of_order);
    EXPECT_GT(counts.mended, counts.judged / 50);
    EXPECT_GT(counts.partly_mended, counts.judged / 200);
    EXPECT_LT(counts.out_of_order, counts.judged / 20);
}

}  // namespace
}  // namespace vicinity::props::mending_test

#endif

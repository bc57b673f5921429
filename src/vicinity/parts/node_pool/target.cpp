#include "vicinity/check/target.hpp"

#include "vicinity/parts/node_pool/case.hpp"
#include "vicinity/parts/node_pool/pool_check.hpp"

namespace vicinity::parts {
namespace {

using namespace check;

void check_pool(const model::PoolCase& steps, const Run& run) {
    const subjects::Subject& subject = run.subject;
    if (!oracle::PoolModel::possible(steps.capacity, steps.buckets)) {
        if (!subject.refuses_bad_pools() || !subject.make_pool(steps.ref_bits, steps.capacity, steps.buckets))
            return;
        stop("pool-shape", fmt::format("{} nodes in {} buckets\nexpected: a refusal\ncame:     a pool",
                                       steps.capacity, steps.buckets));
    }
    PoolCheck check(steps, subject);
    for (const model::PoolStep& step : steps.steps) {
        check.run(step);
        if (run.watcher) run.watcher({[&check] { return check.draw(); }});
    }
    check.check_all_keys();
}

class PoolTarget final : public Target {
    model::Body generate(generate::Choices& choices, unsigned /*version*/) const override {
        return generate_pool(choices);
    }
    model::Body read(casefile::TextScanner& in) const override { return read_pool(in); }
    void write(casefile::TextWriter& out, const model::Body& body) const override {
        write_pool(out, std::get<model::PoolCase>(body));
    }
    void shrink(casefile::Shrinker& shrinker) const override { shrinker.thin(&model::PoolCase::steps); }

    void check(const model::Body& body, Run& run) const override {
        check_pool(std::get<model::PoolCase>(body), run);
    }

    bool has_picture() const override { return true; }
};

}  // namespace
}  // namespace vicinity::parts

namespace vicinity::check {

const Target& node_pool_target() {
    static const parts::PoolTarget target;
    return target;
}

}  // namespace vicinity::check

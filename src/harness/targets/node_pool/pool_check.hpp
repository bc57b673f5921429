#pragma once

#include "harness/check/target.hpp"
#include "harness/targets/node_pool/oracle.hpp"

namespace vicinity::node_pool {

/// A subject's pool and the model, taken through the same steps. Throws `Stop` when they differ.
class PoolCheck {
public:
    /// The shape is that of the case, which must be a possible one. Its steps are not run.
    PoolCheck(const model::PoolCase& shape, const subjects::Subject& subject);

    void run(const model::PoolStep& step);

    /// Every key taken since the last `clear` is still there, as it was left.
    void check_all_keys();

    /// The subject's pool, as SVG.
    std::string draw() const;

private:
    void get(model::Ref ref, std::uint8_t state);
    void find_all(model::Ref ref);
    void check_chains();
    void expect(const char* check, const char* call, model::Ref ref, std::uint8_t state, std::uint32_t index,
                const subjects::PoolNode& actual) const;
    model::Ref key_of(model::Ref ref) const { return ref_bits_ == 64 ? ref : ref & 0xffffffff; }

    unsigned ref_bits_;
    std::uint32_t buckets_;
    bool has_other_hash_;
    std::unique_ptr<subjects::Pool> pool_;
    PoolModel model_;
    std::vector<subjects::PoolNode> taken_;
    std::map<std::uint32_t, std::uint32_t> newest_;  ///< by bucket
};

}  // namespace vicinity::node_pool

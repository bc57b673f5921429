#pragma once

#include <map>
#include <memory>
#include <vector>

#include "vicinity/check/checks.hpp"
#include "vicinity/oracle/pool_model.hpp"

namespace vicinity::check {

/// A subject's pool and the model, taken through the same steps. Throws `Stop` when they differ.
class PoolCheck {
public:
    /// The shape is that of the case, which must be a possible one. Its steps are not run.
    PoolCheck(const scene::PoolCase& shape, const Subject& subject);

    void run(const scene::PoolStep& step);

    /// Every key taken since the last `clear` is still there, as it was left.
    void check_all_keys();

private:
    void get(scene::Ref ref, std::uint8_t state);
    void find_all(scene::Ref ref);
    void expect(const char* check, const char* call, scene::Ref ref, std::uint8_t state, std::uint32_t index,
                const PoolNode& actual) const;
    scene::Ref key_of(scene::Ref ref) const { return ref_bits_ == 64 ? ref : ref & 0xffffffff; }

    unsigned ref_bits_;
    std::uint32_t buckets_;
    std::unique_ptr<Pool> pool_;
    oracle::PoolModel model_;
    std::vector<PoolNode> taken_;
    std::map<std::uint32_t, std::uint32_t> newest_;  ///< by bucket
};

}  // namespace vicinity::check

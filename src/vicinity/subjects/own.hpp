#pragma once

#include "vicinity/subjects/subject.hpp"

namespace vicinity::subjects {

/// The library on its own mesh. Subjects that share some of its parts derive from it.
class OwnSubject : public Subject {
public:
    Traits traits() const override { return {"vicinity"}; }
    bool has_width(unsigned /*ref_bits*/) const override { return true; }
    bool refuses_bad_pools() const override { return true; }
    HashReading hash(std::uint64_t value, unsigned ref_bits) const override;
    std::unique_ptr<Pool> make_pool(unsigned ref_bits, std::uint32_t capacity,
                                    std::uint32_t buckets) const override;
    std::vector<bool> overlap(const model::Outline& a, const model::Outline& b,
                              float tolerance) const override;
    MeshOptions fit(MeshOptions options) const override { return options; }
    std::unique_ptr<World> make_world(const MeshOptions& fitted) const override;
};

const Subject& own_subject();

/// Stock behaviour on our own mesh, for a build with no Detour to make the links.
const Subject& classic_subject();

// With Detour linked.
const Subject& drop_in_subject();
const Subject& classic_on_detour_subject();
const Subject& detour_subject();

}  // namespace vicinity::subjects

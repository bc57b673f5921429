#pragma once

#include <random>
#include <span>
#include <string>
#include <vector>

#include "vicinity/casefile/shrinker.hpp"
#include "vicinity/casefile/text_scanner.hpp"
#include "vicinity/casefile/text_writer.hpp"
#include "vicinity/check/run.hpp"
#include "vicinity/generate/choices.hpp"

namespace vicinity::check {

class Query;

/// A figure of the subject that stock Detour has too, such as the size of a pool.
struct Capacity {
    std::string_view name;
    std::uint32_t measured = 0;
    std::uint32_t stock = 0;
    bool or_more = false;  ///< the measuring met no limit up to here
};

/// A family of checks, with all that its cases need. The folder that the table names for it defines
/// `const Target& NAME_target()`.
class Target {
public:
    virtual ~Target() = default;

    /// Of the byte format. `generate` takes every version up to this one.
    virtual unsigned newest_version() const { return 1; }
    virtual model::Body generate(generate::Choices& choices, unsigned version) const = 0;

    /// For a run that no fuzzer guides. Any bytes will do, unless they are a parser's.
    virtual std::string random_choices(std::mt19937_64& random, std::size_t most) const;

    /// Whether a text case with no header is its input, and not a case to be read.
    virtual bool takes_text_as_input() const { return false; }

    virtual model::Body read(casefile::TextScanner& in) const = 0;
    virtual void write(casefile::TextWriter& out, const model::Body& body) const = 0;

    /// One pass.
    virtual void shrink(casefile::Shrinker& shrinker) const = 0;

    /// False if the subject lacks what it checks. `run_case` then refuses its cases.
    virtual bool runs_on(const subjects::Subject& /*subject*/) const { return true; }

    /// Adds known failures to the run's verdict, and throws `Stop` at any other.
    virtual void check(const model::Body& body, Run& run) const = 0;

    /// Whether `check` shows a watcher any moments.
    virtual bool has_picture() const { return false; }

    /// The known causes that it defines.
    virtual std::vector<const Cause*> causes() const { return {}; }

    /// Cases made by hand: one that shows each of those causes, and one at each of stock Detour's limits.
    virtual std::vector<model::Body> fixed_cases() const { return {}; }
    virtual std::vector<Capacity> capacities(const subjects::Subject& /*subject*/) const { return {}; }

    /// Null unless it stands for a query that can be asked of a level.
    virtual const Query* query() const { return nullptr; }
};

/// A row of targets.json.
struct TargetRow {
    std::uint8_t number;  ///< what an input's header holds, so it never changes
    std::string_view name;
    std::string_view summary;
    std::vector<std::string_view>
        subjects;  ///< those that lead it into different code; none if it cannot run
    std::size_t max_bytes;
    int property_cases;  ///< 0 if random bytes make no useful case
    const Target& code;
};

std::span<const TargetRow> all_targets();

/// Throws a std::runtime_error that lists the targets, if there is none of that name.
const TargetRow& target_named(std::string_view name);

/// Those that are queries. The commands ask the first, unless another is named.
const std::vector<const TargetRow*>& all_queries();
inline const TargetRow& default_query() {
    return *all_queries().front();
}

/// Throws `subjects::Unsupported` unless the target runs on the subject.
void require_runs_on(const TargetRow& target, const subjects::Subject& subject);

}  // namespace vicinity::check

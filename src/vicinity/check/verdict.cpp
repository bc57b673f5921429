#include "vicinity/check/verdict.hpp"

#include <algorithm>

#include "vicinity/check/checks.hpp"

namespace vicinity::check {

void Verdict::add(Failure failure) {
    if (!has(failure.name())) failures.push_back(std::move(failure));
}

const Failure* Verdict::first_not(const Accepted& accepted) const {
    // A new fault matters more than a known one that came before it.
    if (!failures.empty() && !is_known(failures.back().cause)) return &failures.back();
    const auto found = std::ranges::find_if(
        failures, [&](const Failure& failure) { return !accepted.contains(failure.cause); });
    return found == failures.end() ? nullptr : &*found;
}

bool Verdict::has(std::string_view name) const {
    return std::ranges::any_of(failures, [name](const Failure& failure) { return failure.name() == name; });
}

Verdict run_case(const scene::Case& to_run, const Subject& subject, const Watcher& watcher) {
    using namespace scene;
    const auto& body = to_run.body;
    Verdict verdict;
    try {
        switch (to_run.target) {
            case Target::hash: check_hash(std::get<HashCase>(body), subject); break;
            case Target::node_pool: check_pool(std::get<PoolCase>(body), subject); break;
            case Target::overlap: check_overlap(std::get<OverlapCase>(body), subject, verdict); break;
            case Target::portal: check_portals(std::get<WorldCase>(body), subject, verdict, watcher); break;
            case Target::neighbourhood:
                check_queries(std::get<WorldCase>(body), subject, verdict, watcher);
                break;
            case Target::differential:
                check_against_detour(std::get<WorldCase>(body), verdict, watcher);
                break;
            case Target::mesh_file: check_mesh_file(std::get<BytesCase>(body).bytes, subject); break;
            case Target::case_text: check_case_text(std::get<BytesCase>(body).bytes, subject, verdict); break;
        }
    } catch (Stop& stopped) {
        verdict.add(std::move(stopped.failure));
    } catch (const SubjectCrash& crash) {
        verdict.add({"crash", Cause::crash, crash.what()});
    }
    return verdict;
}

}  // namespace vicinity::check

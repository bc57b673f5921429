#pragma once

#include "vicinity/check/verdict.hpp"

// One function for each target. They throw `Stop` at a failure that the case cannot go on from.
namespace vicinity::check {

struct Stop {
    Failure failure;
};

[[noreturn]] inline void stop(std::string check, std::string message) {
    throw Stop{{std::move(check), Cause::unexplained, std::move(message)}};
}

void check_hash(const scene::HashCase& values, const Subject& subject);
void check_pool(const scene::PoolCase& steps, const Subject& subject);
void check_overlap(const scene::OverlapCase& pair, const Subject& subject, Verdict& verdict);
void check_portals(const scene::WorldCase& world, const Subject& subject, Verdict& verdict,
                   const Watcher& watcher);
void check_queries(const scene::WorldCase& world, const Subject& subject, Verdict& verdict,
                   const Watcher& watcher);
void check_against_detour(const scene::WorldCase& world, Verdict& verdict, const Watcher& watcher);
void check_mesh_file(const std::string& bytes, const Subject& subject);
void check_case_text(const std::string& text, const Subject& subject, Verdict& verdict);

}  // namespace vicinity::check

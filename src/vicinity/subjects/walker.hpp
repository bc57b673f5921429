#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "vicinity/model/question.hpp"
#include "vicinity/model/walk_answer.hpp"

namespace vicinity::subjects {

class World;

/// Calls one of the queries that walk, on one world, from one thread.
class Walker {
public:
    virtual ~Walker() = default;

    /// Another overload or kind of memory, which must give the same answers. Empty if there is none.
    virtual std::string_view other_way() const = 0;
    virtual model::WalkAnswer ask(const model::Question& question, bool in_other_way) = 0;

    /// As `check::Asker` does.
    virtual std::size_t ask_all(std::span<const model::Question> questions) = 0;
};

using WalkerMaker = std::unique_ptr<Walker> (*)(const World& world);

/// Whether the linked Detour comes with its crowd.
bool has_crowd();

}  // namespace vicinity::subjects

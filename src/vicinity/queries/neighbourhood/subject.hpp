#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "vicinity/check/query.hpp"
#include "vicinity/queries/neighbourhood/answer.hpp"

namespace vicinity::neighbourhood {

/// One implementation of the search, on one world.
class Searcher : public check::Asker {
public:
    /// A vector path or an overload. They must all give one answer.
    struct Way {
        std::string_view name;
        bool portable = false;
        bool predicate = false;
        bool parents = true;
        bool growing_memory = false;  ///< and not a scratch that is passed in
    };

    /// The first is the usual one.
    virtual std::span<const Way> ways() const = 0;

    /// With no buffer for parents, they are all 0.
    Answer ask(const Question& question, const Way& way);
    Answer ask(const Question& question) { return ask(question, ways().front()); }

    std::string reply(const Question& question, const check::RefMap& shown_as, check::Json& json) override;

private:
    virtual Answer ask_within_limits(const Question& question, const Way& way) = 0;

    std::uint32_t room_ = 1024;  ///< for results and for nodes. It grows when an answer needs more.
};

/// Of the world's own subject.
std::unique_ptr<Searcher> make_searcher(const subjects::World& world);

/// `classic` searches either kind of mesh.
std::unique_ptr<Searcher> make_searcher(const subjects::World& world,
                                        subjects::Implementation implementation);
std::unique_ptr<Searcher> make_detour_searcher(const subjects::World& world,
                                               subjects::Implementation implementation);

void renumber(Answer& answer, const check::RefMap& shown_as);

}  // namespace vicinity::neighbourhood

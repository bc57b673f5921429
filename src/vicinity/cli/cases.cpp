#include "vicinity/cli/cases.hpp"

#include "vicinity/casefile/case_text.hpp"
#include "vicinity/check/cases.hpp"
#include "vicinity/io/detail/file.hpp"

namespace vicinity::cli {

SavedCase open_case(const std::filesystem::path& file, const Arguments& arguments) {
    const Result<std::string> bytes = io::detail::read_file(file, casefile::text_limits::bytes);
    if (!bytes) throw std::runtime_error(bytes.error().message);
    try {
        // Text that cannot be read must not pass for a fuzzer's choices.
        const bool may_be_bare =
            !arguments.target.empty() && (file.extension() != ".case" || casefile::looks_like_text(*bytes));
        model::Case read =
            check::read_case(*bytes, may_be_bare ? &check::target_named(arguments.target) : nullptr);
        const std::string name = !arguments.subject.empty() ? arguments.subject
                                 : !read.subject.empty()    ? read.subject
                                                            : "vicinity";
        return {*bytes, std::move(read), subjects::subject_named(name)};
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(file.string() + ": " + error.what());
    }
}

}  // namespace vicinity::cli

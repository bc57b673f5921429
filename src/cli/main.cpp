#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "harness/adapter/adapter.h"
#include "harness/check/finding.hpp"
#include "harness/check/runner.hpp"

namespace vicinity::cli {
namespace {

std::string_view trimmed(std::string_view text, const char* around = " \t") {
    text.remove_prefix(std::min(text.find_first_not_of(around), text.size()));
    return text.substr(0, text.find_last_not_of(around) + 1);
}

// CLI11's own conversions round twice, and take 010 for 8 and -1 for 2^64 - 1.
float to_float(const std::string& option, std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('+')) text.remove_prefix(1);
    if (text.find(',') != std::string_view::npos)
        throw CLI::ValidationError(
            option, "'" + std::string(text) + "' has a comma. Write decimals with a point, as in 7.2");
    float value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) {
        throw CLI::ValidationError(
            option, "'" + std::string(text) + "' is not a finite number that a float can hold");
    }
    return value;
}

template <class Number>
Number to_whole(const std::string& option, const std::string& text, Number least, Number most) {
    const bool is_hex = text.starts_with("0x");
    Number number = 0;
    const auto [end, error] =
        std::from_chars(text.data() + (is_hex ? 2 : 0), text.data() + text.size(), number, is_hex ? 16 : 10);
    if (error != std::errc() || end != text.data() + text.size() || number < least || number > most) {
        throw CLI::ValidationError(option, "'" + text + "' is not a whole number from " +
                                               std::to_string(least) + " to " + std::to_string(most));
    }
    return number;
}

/// As engines and debuggers print one: with commas or spaces between, and perhaps brackets around.
model::Point to_point(const std::string& option, const std::string& text) {
    const std::string inner(trimmed(text, " \t()[]{}<>"));
    const bool has_commas = inner.find(',') != std::string::npos;
    std::vector<std::string> parts = CLI::detail::split(inner, has_commas ? ',' : ' ');
    if (!has_commas) std::erase(parts, "");
    if (parts.size() != 3 || inner.ends_with(','))
        throw CLI::ValidationError(option,
                                   "'" + text + "' is not three numbers, X,Y,Z, with a point for decimals");
    return {to_float(option, parts[0]), to_float(option, parts[1]), to_float(option, parts[2])};
}

RefLayout to_split(const std::string& text) {
    const std::vector<std::string> parts = CLI::detail::split(text, '/');
    if (parts.size() != 3)
        throw CLI::ValidationError("--refs", "'" + text + "' is not SALT/TILE/POLYGON, such as 12/21/31");
    const auto bits = [&](std::size_t part) { return to_whole("--refs", parts[part], 0U, 31U); };
    return {bits(0), bits(1), bits(2)};
}

/// Names are all in lower case, and may be typed in any.
std::string to_name(const std::string& text) {
    return CLI::detail::to_lower(std::string(trimmed(text)));
}

model::Option::Value to_value(const model::Option& option, const std::string& text) {
    const std::string name = "--" + std::string(option.name);
    if (option.kind == model::Option::Kind::point) return {0, to_point(name, text)};
    if (option.kind == model::Option::Kind::whole) return {to_whole(name, text, 0U, ~0U)};
    const auto word = std::ranges::find(option.words, text);
    if (word == option.words.end())
        throw CLI::ValidationError(name,
                                   "'" + text + "' is not one of " + CLI::detail::join(option.words, ", "));
    return {static_cast<std::uint32_t>(word - option.words.begin())};
}

/// An empty one is most likely a shell variable that was not set.
std::string check_not_empty(const std::string& path) {
    return path.empty() ? "the path is empty" : "";
}

void refuse_to_draw_over_input(const Arguments& arguments) {
    const std::filesystem::path& input = arguments.cases.empty() ? arguments.mesh : arguments.cases[0];
    std::error_code ignored;
    if (std::filesystem::equivalent(arguments.svg, input, ignored))
        throw std::runtime_error(input.string() + ": --svg names the input, which the picture would replace");
}

class Command {
public:
    Command(CLI::App& parent, const char* name, const char* summary, int (*action)(const Arguments&),
            Arguments& arguments)
        : app_(parent.add_subcommand(name, summary)), arguments_(arguments) {
        app_->callback([&arguments, action] {
            refuse_to_draw_over_input(arguments);
            const int code = action(arguments);
            if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
                throw std::runtime_error("standard output could not be written");
            throw CLI::RuntimeError(code);
        });
    }

    CLI::App* operator->() const { return app_; }

    /// An option whose text `store` converts.
    CLI::Option* typed(const std::string& name, const std::string& type, const std::string& help,
                       const std::function<void(const std::string&)>& store) const {
        return app_->add_option_function<std::string>(name, store, help)->type_name(type);
    }

    CLI::Option* named(const char* name, auto& value, const std::string& help,
                       const char* type = "NAME") const {
        return app_->add_option(name, value, help)->type_name(type)->transform(to_name);
    }

    void length(const std::string& name, std::optional<float>& value, const char* help) const {
        typed(name, "LENGTH", help, [name, &value](const std::string& text) {
            value = to_float(name, text);
            if (value < 0) throw CLI::ValidationError(name, "'" + text + "' is negative");
        });
    }

    template <class Number>
    void whole(const std::string& name, auto& value, Number least, Number most, const char* help) const {
        typed(name, "N", help,
              [=, &value](const std::string& text) { value = to_whole(name, text, least, most); });
    }

    void point(const std::string& name, const char* alias, std::optional<model::Point>& value,
               const char* help) const {
        typed(name + ',' + alias, "X,Y,Z", help,
              [=, &value](const std::string& text) { value = to_point(name, text); });
    }

    void query(bool offers_all) const {
        std::vector<std::string> names;
        for (const check::Target* row : check::all_queries()) names.emplace_back(row->name);
        if (offers_all) names.emplace_back("all");
        const std::string choices = CLI::detail::join(names, ", ");
        const auto check = [names, choices](const std::string& name) {
            return std::ranges::count(names, name) != 0 ? "" : "'" + name + "' is not one of " + choices;
        };
        named("--query", arguments_.query, choices + " [" + (offers_all ? "all" : names[0]) + "]")
            ->check(check);
    }

    void options_of(const check::Target& query) const {
        for (const model::Option& option : query.query->arguments.options) {
            if (arguments_.options.contains(option.name)) continue;  // another query has it too
            auto& value = arguments_.options[option.name];
            const std::string name = "--" + std::string(option.name);
            std::string help;
            for (const check::Target* row : check::all_queries())
                if (std::ranges::count(row->query->arguments.options, option.name, &model::Option::name) != 0)
                    (help += help.empty() ? "" : ", ") += row->name;
            (help += ": ") += option.help;
            if (option.kind == model::Option::Kind::flag) {
                app_->add_flag_callback(name, [&value] { value = model::Option::Value{}; }, help);
                continue;
            }
            const char* const type = option.kind == model::Option::Kind::point ? "X,Y,Z" : "N";
            typed(name, option.words.empty() ? type : CLI::detail::join(option.words, "|"), help,
                  [&](const std::string& text) { value = to_value(option, text); });
        }
    }

    void corridor() const {
        const auto store = [&refs = arguments_.corridor](const std::string& text) {
            for (const std::string& ref : CLI::detail::split(text, ','))
                refs.push_back(to_whole("--corridor", to_name(ref), model::Ref{0}, ~model::Ref{0}));
        };
        typed("--corridor", "REF,...", "The polygons of a path [a short way from the start to the end]",
              store)
            ->excludes("--start");
    }

    void mesh(bool is_required = true) const {
        app_->add_option("MESH", arguments_.mesh, "A navmesh file, or a game server's folder of them")
            ->required(is_required);
        typed("--refs", "SALT/TILE/POLYGON",
              "How refs share their bits, such as a server's 12/21/31 [as the file does]",
              [&refs = arguments_.refs](const std::string& text) { refs = to_split(text); });
    }
    void json() const { app_->add_flag("--json", arguments_.json, "Print JSON"); }
    void svg(const char* help) const { file("--svg", arguments_.svg, help); }
    void tolerance() const {
        length("--tolerance", arguments_.tolerance,
               "How deep polygons may lie in each other without overlapping [0.01]");
    }
    void noticeable() const {
        length("--noticeable", arguments_.noticeable,
               "The least error in a position that counts [a twelfth of the agents' radius]");
    }
    CLI::Option* file(const char* name, std::filesystem::path& path, const char* help) const {
        return app_->add_option(name, path, help)->type_name("FILE")->check(check_not_empty);
    }
    void max_results(const char* help, unsigned least = 0) const {
        whole("--max-results", arguments_.max_results, least, 1U << 20, help);
    }
    void seed() const {
        whole("--seed", arguments_.seed, std::uint64_t{0}, ~std::uint64_t{0}, "For the random choices [1]");
    }
    void jobs() const { whole("--jobs", arguments_.jobs, 1U, most_jobs, "How many at once [all cores]"); }

    void subject(const std::string& usual) const {
        named("--subject", arguments_.subject, "vicinity, drop-in, classic or detour [" + usual + "]");
        adapter();
    }

    /// By the environment, which the fuzzers read too.
    void adapter() const {
        typed("--adapter", "FILE", "The module of your own Detour, which is then the subject detour",
              [](const std::string& file) { setenv("VICINITY_ADAPTER", file.c_str(), 1); })
            ->check(check_not_empty);
    }

    void searches() const {
        typed("--extents", "X,Y,Z", "nearest: half the sides of the box to look in [2,4,2]",
              [&extents = arguments_.extents](const std::string& text) {
                  extents = to_point("--extents", text);
                  if (std::min({extents->x, extents->y, extents->z}) < 0)
                      throw CLI::ValidationError("--extents", "'" + text + "' has a negative one");
              });
        whole("--nodes", arguments_.nodes, model::least_detour_nodes, model::most_detour_nodes,
              "The size of a search's node pool [2048 for a path; otherwise enough]");
    }

    void accept() const {
        const char* const help =
            "Known causes that do not fail the run, with commas between; 'known' for all";
        named("--accept", arguments_.accept, help, "CAUSES")->allow_extra_args(false);
    }

    void cases(int most) const {
        app_->add_option("FILE", arguments_.cases,
                         most == 1 ? "A text case, or a fuzzer's input"
                                   : "Text cases, fuzzers' inputs, or folders of them")
            ->required()
            ->expected(1, most);
        subject("the case's own, or vicinity");
        std::string targets;
        for (const check::Target& row : check::all_targets())
            (targets += targets.empty() ? "" : ", ") += row.name;
        app_->add_option("--target", arguments_.target,
                         "The fuzzer that bytes with no header are for: " + targets)
            ->type_name("NAME");
        whole("--timeout", arguments_.timeout, 1U, 86400U, "Seconds before a case counts as a hang [20]");
    }

private:
    CLI::App* app_;
    Arguments& arguments_;
};

void add_mesh_commands(CLI::App& app, Arguments& arguments) {
    const Command about(app, "info", "Say what a navmesh file holds", info_command::run, arguments);
    about.mesh();
    about.json();

    const Command ask(app, "query", "Ask one query of a level, and say whether its answer is right",
                      query_command::run, arguments);
    ask.mesh();
    ask.query(false);
    ask.point("--centre", "--center", arguments.centre, "Where to look around, or to go from");
    ask.length("--radius", arguments.radius, "How far to look");
    ask.point("--end", "--to", arguments.end, "Where to go to");
    ask->add_flag("--openings", arguments.with_openings, "List them beside the walls");
    ask.whole("--start", arguments.start, std::uint64_t{0}, ~std::uint64_t{0},
              "The start polygon's ref [the one nearest the centre]");
    ask.whole("--goal", arguments.goal, std::uint64_t{0}, ~std::uint64_t{0},
              "The polygon that a path leads to [the one nearest the end]");
    ask.searches();
    ask.corridor();
    for (const check::Target* row : check::all_queries()) ask.options_of(*row);
    ask.typed("--area-costs", "COST,...", "Your own costs, from area 0 on, in place of --costs",
              [&arguments](const std::string& text) {
                  for (const std::string& cost : CLI::detail::split(text, ','))
                      arguments.area_costs.push_back(to_float("--area-costs", cost));
                  if (arguments.area_costs.size() > 64 ||
                      std::ranges::any_of(arguments.area_costs, [](float cost) { return cost < 0; }))
                      throw CLI::ValidationError("--area-costs",
                                                 "there are 64 areas, and no cost is negative");
              });
    ask.max_results("The result buffer's size [room for the whole answer]");
    ask.whole("--include", arguments.include, std::uint16_t{0}, std::uint16_t{0xffff},
              "A polygon must have one of these flags [0xffff]");
    ask.whole("--exclude", arguments.exclude, std::uint16_t{0}, std::uint16_t{0xffff},
              "And none of these [0]");
    ask.subject("vicinity, if it has the query");
    ask.tolerance();
    ask.noticeable();
    ask.file("--save-case", arguments.saved_case, "Write a cut-down text case with the same verdict");
    ask.svg("Draw the search");
    ask.json();

    const Command judge(app, "audit", "Find where a level gets wrong answers, and why", audit_command::run,
                        arguments);
    judge.mesh(false);
    judge.query(true);
    judge.point("--near", "--at", arguments.near, "Ask densely around this place, and nowhere else");
    judge.length("--within", arguments.within, "How far from it [the radius]");
    judge->get_option("--within")->needs("--near");
    judge.file("--calls", arguments.calls, "Judge a game's own calls, from a log in JSON Lines")
        ->excludes("--near");
    judge.whole("--line", arguments.line, std::uint64_t{1}, ~std::uint64_t{0},
                "Judge only the call on this line of the log");
    judge->get_option("--line")->needs("--calls");
    judge.subject("detour, if it is linked");
    judge.length("--radius", arguments.radius, "Your crowd's collisionQueryRange [7.2]");
    judge.max_results("The result buffer's size; the crowd's is 16 [room for the whole answer]", 1);
    judge.whole("--sample", arguments.count, 1U, 100'000'000U,
                "Ask at this many random points, and aim no question");
    judge->get_option("--sample")->excludes("--calls");
    judge.searches();
    judge.seed();
    judge.accept();
    judge->add_flag("--strict", arguments.strict, "Let flaws of the mesh itself fail the audit too");
    judge->add_option("--report", arguments.report, "Write index.html and text cases here")
        ->type_name("DIR")
        ->check(check_not_empty);
    judge.tolerance();
    judge.noticeable();
    judge.jobs();
    judge.json();

    const Command time(app, "bench", "Time each subject on a level", bench_command::run, arguments);
    time.mesh();
    time.query(false);
    time.length("--radius", arguments.radius, "How far to look [7.2]");
    time.max_results("The result buffer's size [all for the neighbourhood; otherwise 64]");
    time.whole("--queries", arguments.count, 1U, 100'000'000U, "How many different ones [20000]");
    time.searches();
    time.adapter();
    time.seed();
    time.tolerance();
    time.json();
}

void add_case_commands(CLI::App& app, Arguments& arguments) {
    const Command test(app, "verify", "Check a Detour on generated cases, and say which faults it has",
                       verify_command::run, arguments);
    test.subject("detour, if it is linked");
    test.accept();
    test.whole("--seconds", arguments.seconds, 1U, 1'000'000U, "How long to go on [30]");
    CLI::Option* const compared = test.file("--baseline", arguments.baseline,
                                            "Fail if it is plainly worse than this record [stock Detour's]");
    test.file("--write-baseline", arguments.write_baseline, "Record which cases it gets right")
        ->excludes(compared);
    test.seed();
    test.jobs();
    test.json();

    const Command again(app, "replay", "Run saved cases and crash files", replay_command::run, arguments);
    again.cases(1 << 20);
    again.accept();
    again->add_flag("--in-process", arguments.in_process,
                    "For a debugger: let a crash or a hang stop the program");
    again.json();

    const Command print(app, "show", "Print a case as text, and draw it", show_command::run, arguments);
    print.cases(1);
    print.svg("Draw the moment at which it fails, or else its last");
    print->add_flag("--expect", arguments.expect,
                    "If it fails by a known cause, state that as its expected failure");

    const Command cut(app, "minimise", "Cut a case down while the same check fails", minimise_command::run,
                      arguments);
    cut->alias("minimize");
    cut.cases(1);
    cut.accept();
    cut->add_option("-o,--output", arguments.output, "Write the text case here [standard output]")
        ->type_name("FILE");

    const Command mix(app, "hash", "Measure the ref hash", hash_command::run, arguments);
    mix.whole("--samples", arguments.count, 1U, 1U << 30, "Inputs for the avalanche [524288]");
    mix.seed();
    mix->add_flag("--exhaustive", arguments.exhaustive, "Check the inverse on all 2^32 inputs");
    mix.jobs();
    mix.svg("Draw the 32-bit hash's avalanche matrix");
    mix.json();
}

int run(int count, char** words) {
    Arguments arguments;
    arguments.jobs = std::max(std::thread::hardware_concurrency(), 1U);

    CLI::App app("Local queries for navmeshes, and the checks that judge them.", "vicinity");
    app.footer("Exit codes: 0 fine, 1 a check failed, 2 bad input or usage.");
    app.set_version_flag("--version", VICINITY_VERSION);
    app.add_flag_callback(
        "--adapter-version", [] { throw CLI::CallForVersion(std::to_string(VICINITY_ADAPTER_VERSION), 0); },
        "Print the version of the adapters that it loads");
    app.require_subcommand(0, 1);
    add_mesh_commands(app, arguments);
    add_case_commands(app, arguments);
    try {
        app.parse(count, words);
    } catch (const CLI::RuntimeError& ended) {
        return ended.get_exit_code();
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? exit_fine : exit_bad_input;
    }
    std::fputs(app.help().c_str(), stderr);
    return exit_bad_input;
}

}  // namespace
}  // namespace vicinity::cli

int main(int count, char** words) {
    vicinity::check::prepare_process();
    try {
        return vicinity::cli::run(count, words);
    } catch (const std::exception& error) {
        vicinity::cli::complain(error.what());
        return vicinity::cli::exit_bad_input;
    }
}

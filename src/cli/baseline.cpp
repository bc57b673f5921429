#include "cli/baseline.hpp"

#include "cli/stock_baseline.hpp"
#include "vicinity/io/detail/file.hpp"

namespace vicinity::cli {
namespace {

constexpr std::string_view format_name = "vicinity-baseline";
constexpr int format_version = 1;
constexpr std::size_t cases_of_target = 3000;
constexpr std::size_t cases_in_line = 100;

Baseline parse(std::string_view text, std::string name) {
    const nlohmann::json json = nlohmann::json::parse(text);
    if (!json.is_object() || json.value("format", "") != format_name)
        throw std::runtime_error("it is not a baseline; verify --write-baseline makes one");
    if (json.at("version") != format_version)
        throw std::runtime_error(
            fmt::format("this baseline has version {}, and this release reads version {}",
                        json.at("version").dump(), format_version));
    Baseline read{std::move(name), json.at("compared")};
    for (const auto& [target, given] : json.at("targets").items()) {
        Baseline::Row& row = read.rows.emplace_back(
            Baseline::Row{target, given.at("generators"), given.at("max_bytes"), given.at("causes")});
        for (const std::string line : given.at("cases")) row.cases += line;
        const auto is_letter = [&row](char letter) {
            return letter == Baseline::right || letter == Baseline::in_doubt ||
                   (letter >= 'a' && letter - 'a' < std::ssize(row.causes));
        };
        if (row.generators - 1 >= check::target_named(target).newest_version() || row.max_bytes < 16 ||
            row.max_bytes > 65536 || !std::ranges::all_of(row.cases, is_letter))
            throw std::runtime_error("its entry for " + target + " is damaged, or from a later release");
    }
    if (read.rows.empty()) throw std::runtime_error("it has no cases");
    return read;
}

}  // namespace

Baseline Baseline::blank(const subjects::Subject& subject) {
    Baseline made;
    for (const check::Cause* cause : check::known_causes())
        if (!cause->is_tuning) made.compared.emplace_back(cause->name);
    for (const check::Target& target : check::all_targets()) {
        if (target.property_cases > 0 && !target.causes.empty() && target.runs_on(subject))
            made.rows.push_back(
                {std::string(target.name),
                 target.newest_version(),
                 target.max_bytes,
                 {},
                 std::string(std::min<std::size_t>(cases_of_target, target.property_cases), in_doubt)});
    }
    return made;
}

Baseline Baseline::stock(subjects::Era era) {
    Baseline read = parse(stock_baseline, "stock");
    // A cause that it never shows is one of another release, of which it can say nothing.
    std::erase_if(read.compared, [&](const std::string& cause) {
        // Upstream had these two in more of its functions then.
        if (era == subjects::Era::until_2016 && (cause == "just-full" || cause == "overflow")) return true;
        return std::ranges::none_of(
            read.rows, [&](const Row& row) { return std::ranges::count(row.causes, cause) != 0; });
    });
    return read;
}

Baseline Baseline::read(const std::filesystem::path& file) {
    const Result<std::string> text = io::detail::read_file(file, std::size_t{16} << 20);
    if (!text) throw std::runtime_error(text.error().message);
    try {
        return parse(*text, file.string());
    } catch (const nlohmann::json::exception& error) {
        throw std::runtime_error(file.string() + ": not a whole baseline in UTF-8: " + error.what());
    } catch (const std::runtime_error& error) {
        throw std::runtime_error(file.string() + ": " + error.what());
    }
}

std::string Baseline::text() const {
    Json json{{"format", format_name}, {"version", format_version}, {"compared", compared}};
    for (const auto& [target, generators, max_bytes, causes, cases] : rows) {
        Json& row = json["targets"][target] = {
            {"generators", generators}, {"max_bytes", max_bytes}, {"causes", causes}};
        for (std::size_t first = 0; first < cases.size(); first += cases_in_line)
            row["cases"].push_back(cases.substr(first, cases_in_line));
    }
    return json.dump(1) + '\n';
}

model::Case Baseline::case_at(std::size_t row, std::size_t index) const {
    return check::target_named(rows[row].target)
        .case_in_stream(0x5eed, index, rows[row].generators, rows[row].max_bytes);
}

std::string Baseline::mark_of(const check::Verdict& verdict) {
    for (const check::Failure& failure : verdict.failures)
        if (!failure.cause->is_tuning) return std::string(failure.cause->name);
    return {verdict.is_in_doubt() ? in_doubt : right};
}

std::string Baseline::mark_at(std::size_t row, std::size_t index) const {
    const char letter = rows[row].cases[index];
    return letter >= 'a' ? rows[row].causes[letter - 'a'] : std::string{letter};
}

void Baseline::record(std::size_t row, std::size_t index, const std::string& mark) {
    std::vector<std::string>& causes = rows[row].causes;
    if (mark.size() > 1 && std::ranges::count(causes, mark) == 0) causes.push_back(mark);
    rows[row].cases[index] = mark.size() > 1
                                 ? static_cast<char>('a' + (std::ranges::find(causes, mark) - causes.begin()))
                                 : mark[0];
}

}  // namespace vicinity::cli

#include "cli/audit/log_line.hpp"

#include <charconv>

#include <boost/beast/core/detail/base64.hpp>
#include <nlohmann/json.hpp>

#include "cli/audit/log_reader.hpp"
#include "harness/check/runner.hpp"
#include "vicinity/io/tile_data.hpp"

namespace vicinity::audit {
namespace {

using Json = nlohmann::json;
using model::Answer;
using model::Point;
using model::Ref;

constexpr float no_number = std::numeric_limits<float>::quiet_NaN();

/// A value of the line, which knows its key for messages.
struct Value {
    const Json& json;
    std::string_view key;

    [[noreturn]] void refuse(std::string_view expected) const {
        throw std::runtime_error(
            fmt::format("\"{}\" must be {}, and is {:.40}", key, expected,
                        json.is_structured() ? json.type_name() : json.dump(-1, ' ', true)));
    }

    template <class Number>
    Number whole(Number least = 0, Number most = std::numeric_limits<Number>::max()) const {
        std::uint64_t number = json.is_number_unsigned() ? json.get<std::uint64_t>() : 0;
        bool is_whole = json.is_number_unsigned();
        // Some languages write every number with a point.
        if (const double real = json.is_number_float() ? json.get<double>() : -1;
            real >= 0 && real < 0x1p53) {
            number = static_cast<std::uint64_t>(real);
            is_whole = static_cast<double>(number) == real;
        }
        if (json.is_string()) {
            const std::string_view digits = word();
            const bool is_hex = digits.starts_with("0x");
            const auto [end, error] = std::from_chars(
                digits.data() + (is_hex ? 2 : 0), digits.data() + digits.size(), number, is_hex ? 16 : 10);
            is_whole = error == std::errc() && end == digits.data() + digits.size();
        }
        if (!is_whole || number < least || number > most)
            refuse(fmt::format("a whole number from {} to {}", least, most));
        return static_cast<Number>(number);
    }
    Ref ref() const { return whole<Ref>(); }

    /// JSON has no other way to say that a number is not finite than null.
    float real() const {
        if (json.is_null()) return no_number;
        if (!json.is_number()) refuse("a number");
        const auto number = json.get<double>();
        constexpr double most = std::numeric_limits<float>::max();
        return std::abs(number) < 1.000001 * most ? static_cast<float>(std::clamp(number, -most, most))
                                                  : no_number;
    }

    Point point() const {
        if (!json.is_array() || json.size() != 3) refuse("an array of three numbers");
        return {Value{json[0], key}.real(), Value{json[1], key}.real(), Value{json[2], key}.real()};
    }

    bool flag() const {
        if (!json.is_boolean()) refuse("true or false");
        return json.get<bool>();
    }

    const std::string& word() const {
        if (!json.is_string()) refuse("a string");
        return json.get_ref<const std::string&>();
    }

    template <class Read>
    auto list(Read read) const {
        if (!json.is_array()) refuse("an array");
        std::vector<std::invoke_result_t<Read, Value>> items;
        items.reserve(json.size());
        for (const Json& item : json) items.push_back(std::invoke(read, Value{item, key}));
        return items;
    }

    std::optional<Value> find(std::string_view name) const {
        if (!json.is_object()) refuse("an object");
        const auto found = json.find(name);
        return found == json.end() ? std::nullopt : std::optional(Value{*found, name});
    }

    Value at(std::string_view name) const {
        if (const std::optional<Value> found = find(name)) return *found;
        throw std::runtime_error(fmt::format("\"{}\" is missing", name));
    }
};

void read_flags(const Value& flags, Answer& answer) {
    for (const std::string_view name :
         flags.list([](const Value& flag) -> std::string_view { return flag.word(); })) {
        bool* const flag = name == "invalid_param"      ? &answer.invalid_param
                           : name == "buffer_too_small" ? &answer.buffer_too_small
                           : name == "out_of_nodes"     ? &answer.out_of_nodes
                           : name == "partial"          ? &answer.partial
                           : name == "failure"          ? &answer.gave_up
                                                        : nullptr;
        if (flag == nullptr) throw std::runtime_error(fmt::format("there is no flag \"{:.40}\"", name));
        *flag = true;
    }
}

std::uint8_t read_kind(const Value& kind) {
    for (std::uint8_t flags = 0; flags <= model::Waypoint::refused; ++flags)
        if (check::kind_of({{}, flags}) == kind.word()) return flags;
    kind.refuse("start, inner, end or connection");
}

LoggedAnswer read_answer(const Value& json, const check::Query& query, const model::Question& question) {
    using enum LoggedAnswer::Part;
    LoggedAnswer logged;
    Answer& answer = logged.given;
    if (const auto flags = json.find("flags")) read_flags(*flags, answer);
    // There the flag is the command's, and not the subject's.
    logged.lacks[partial] = json.find("unreached").has_value();
    answer.partial &= !logged.lacks[partial];
    if (answer.invalid_param || answer.gave_up) return logged;
    bool has_any = false;
    // Gives none if the part is left out, or null.
    const auto part = [&](bool is_given, LoggedAnswer::Part which, const Value& in,
                          std::string_view key) -> std::optional<Value> {
        const std::optional<Value> found = is_given ? in.find(key) : std::nullopt;
        logged.lacks.at(which) |= is_given && !found;
        has_any |= found.has_value();
        return found && !found->json.is_null() ? found : std::nullopt;
    };
    const check::AnswerParts& parts = query.gives;
    const bool is_list = parts.polygon && question.options[model::list];
    if (!parts.value.empty() && !query.searching) answer.value = no_number;
    if (parts.position && parts.polygons) answer.position = {no_number, no_number, no_number};
    if (const auto found = part(!parts.value.empty(), value, json, parts.value)) answer.value = found->real();
    if (const auto found = part(parts.position && !is_list, position, json, "position"))
        answer.position = found->point();
    if (const auto found = part(parts.normal, normal, json, "normal")) answer.normal = found->point();
    if (parts.edge_and_cost && answer.value > 1e38F) {
        answer.value = std::numeric_limits<float>::max();
        answer.normal.reset();
        logged.lacks[normal] = false;
    }
    const bool has_costs = parts.edge_and_cost && question.options[model::costs];
    if (const auto found = part(has_costs, edge, json, "edge")) answer.edge = found->whole<std::uint8_t>();
    if (const auto found = part(has_costs, cost, json, "cost")) answer.cost = found->real();
    if (parts.polygon && !is_list) answer.polygon = 0;
    if (const auto found = part(parts.polygon && !is_list, polygon, json, "polygon"))
        answer.polygon = found->ref();
    if (const auto found = part(parts.polygons || is_list || (parts.found && question.goal != 0), polygons,
                                json, parts.found ? "path" : "polygons"))
        answer.polygons = found->list(&Value::ref);
    if (parts.found) {
        has_any = true;
        answer.found = json.at("polygons").list([&](const Value& item) {
            const auto parent = part(true, parents, item, "parent");
            const auto paid = part(query.searching.has_value(), costs, item, "cost");
            if (query.searching) answer.costs.push_back(paid ? paid->real() : no_number);
            return model::Found{item.at("ref").ref(), parent ? parent->ref() : 0};
        });
        if (query.searching) answer.bare_count = static_cast<int>(answer.found.size());
    }
    if (const auto found = part(parts.segments, segments, json, "segments"))
        answer.segments = found->list([](const Value& item) {
            const auto beyond = item.find("beyond");
            return model::Segment{item.at("from").point(), item.at("to").point(), beyond ? beyond->ref() : 0};
        });
    if (const auto found = part(parts.points, points, json, "points"))
        answer.points = found->list([&](const Value& item) {
            const auto kind = part(true, kinds, item, "kind");
            const auto into = part(true, entered, item, "polygon");
            return model::Waypoint{item.at("position").point(), kind ? read_kind(*kind) : std::uint8_t{0},
                                   into ? into->ref() : 0};
        });
    if (!has_any && !parts.value.starts_with("height"))
        throw std::runtime_error("the answer has none of this query's parts");
    return logged;
}

/// False if the query takes no such option.
bool read_option(std::string name, const Value& value, Call& call) {
    std::ranges::replace(name, '_', '-');
    const model::Arguments& taken = call.target->query->arguments;
    model::Question& question = call.question;
    const auto is = [&name](std::string_view option, bool is_taken = true) {
        return is_taken && name == option;
    };
    if (is("start")) {
        question.start = value.ref();
        call.has_start = true;
    } else if (is("goal", taken.goal)) {
        question.goal = value.ref();
        call.has_goal = true;
    } else if (is("centre") || is("center")) {
        question.centre = value.point();
    } else if (is("end", taken.end) || is("to", taken.end)) {
        question.end = value.point();
    } else if (is("radius", taken.radius)) {
        question.radius = value.real();
    } else if (is("extents", taken.extents)) {
        question.extents = value.point();
    } else if (is("include", taken.filter) || is("exclude", taken.filter)) {
        (is("include") ? question.include : question.exclude) = value.whole<std::uint16_t>();
    } else if (is("max-results", taken.max_results)) {
        question.max_results = value.whole<std::uint32_t>(taken.least_results);
    } else if (is("nodes", taken.goal)) {
        question.max_nodes = value.whole(model::least_detour_nodes, model::most_detour_nodes);
    } else if (is("openings", taken.with_openings)) {
        question.with_openings = value.flag();
    } else if (is("corridor", taken.corridor)) {
        question.corridor = value.list(&Value::ref);
    } else if (is("area-costs", takes_costs(taken))) {
        std::vector<float> costs = value.list(&Value::real);
        if (costs.size() > 64 || !std::ranges::all_of(costs, [](float cost) { return cost >= 0; }))
            value.refuse("up to 64 numbers, none of them negative");
        set_area_costs(question, std::move(costs));
    } else if (is("own-filter")) {
        call.has_own_filter = value.flag();
    } else {
        const auto option = std::ranges::find(taken.options, name, &model::Option::name);
        if (option == taken.options.end()) return false;
        using enum model::Option::Kind;
        if (option->kind == flag && !value.flag()) return true;
        model::Option::Value& read =
            question.options.at(option - taken.options.begin()).emplace(model::Option::Value{});
        if (option->kind == whole) read.number = value.whole<std::uint32_t>();
        if (option->kind == point) read.point = value.point();
        if (option->kind != word) return true;
        read.number = static_cast<std::uint32_t>(std::ranges::find(option->words, value.word()) -
                                                 option->words.begin());
        if (read.number == option->words.size())
            value.refuse(fmt::format("{} or {}", option->words[0], option->words[1]));
    }
    return true;
}

Call read_call(const Value& line, const model::Question& usual, std::vector<std::string>& unread) {
    const Value name = line.at("query");
    const auto target = std::ranges::find(check::all_queries(), name.word(), &check::Target::name);
    if (target == check::all_queries().end()) name.refuse("the name of a query");
    const model::Arguments& taken = (*target)->query->arguments;
    Call call{*target};
    if (taken.extents) call.question.extents = usual.extents;
    if (taken.needs_goal) call.question.max_nodes = usual.max_nodes;
    for (const auto& [key, json] : line.json.get_ref<const Json::object_t&>())
        if (key != "query" && key != "answer" && key != "mesh" && !read_option(key, {json, key}, call))
            unread.push_back(key);
    if (!call.question.corridor.empty()) call.question.start = call.question.corridor[0];
    call.has_start |= !call.question.corridor.empty();

    bool has_place = true;
    for (std::size_t i = 0; i < taken.options.size(); ++i)
        has_place &= !(taken.options[i].needs_no_place && call.question.options.at(i));
    if (has_place && (taken.centre || !call.has_start) && !line.find("center")) line.at("centre");
    if (has_place && taken.radius) line.at("radius");
    if (taken.end && !line.find("to")) line.at("end");
    if (const auto answer = line.find("answer"); answer && !answer->json.is_null()) {
        call.answer = read_answer(*answer, *call.target->query, call.question);
        constexpr std::array known{"flags",    "position", "normal", "edge",     "cost",      "polygon",
                                   "polygons", "path",     "points", "segments", "unreached", "verdict"};
        for (const auto& [key, json] : answer->json.get_ref<const Json::object_t&>())
            if (key != call.target->query->gives.value && std::ranges::find(known, key) == known.end())
                unread.push_back(key);
    }
    return call;
}

MeshOptions read_options(const Value& init) {
    const auto [x, y, z] = init.at("origin").point();
    const std::vector<unsigned> bits =
        init.at("refs").list([](const Value& count) { return count.whole(0U, 32U); });
    if (bits.size() != 3) init.at("refs").refuse("the bits of salt, tile and polygon");
    return {{x, y, z},
            init.at("tile_width").real(),
            init.at("tile_depth").real(),
            1U << std::min(bits[1], 20U),
            {bits[0], bits[1], bits[2]}};
}

Tile read_tile(const Value& value) {
    const std::string& text = value.word();
    std::vector<std::byte> bytes(text.size() / 4 * 3 + 3);
    const auto [written, read] = boost::beast::detail::base64::decode(bytes.data(), text.data(), text.size());
    if (text.find_first_not_of('=', read) != std::string::npos) value.refuse("a tile's bytes in base64");
    Result<io::ParsedTile> parsed = io::parse_tile(std::span(bytes).first(written));
    if (!parsed) throw std::runtime_error(parsed.error().message);
    return std::move(parsed->tile);
}

void read_object(const Value& line, const model::Question& usual, LogLine& read) {
    if (const auto mesh = line.find("mesh"))
        read.mesh = mesh->json.is_string() ? mesh->word() : std::to_string(mesh->ref());
    const auto ref = line.find("ref");
    if (line.find("query")) {
        read.what = read_call(line, usual, read.unread_keys);
    } else if (const auto init = line.find("init")) {
        read.what = read_options(*init);
    } else if (const auto added = line.find("add_tile")) {
        read.what = AddTile{read_tile(*added), ref ? ref->ref() : 0};
    } else if (const auto removed = line.find("remove_tile")) {
        read.what = RemoveTile{removed->ref()};
    } else if (const auto flagged = line.find("set_flags")) {
        read.what = SetPolygon{flagged->ref(), line.at("flags").whole<std::uint16_t>()};
    } else if (const auto set = line.find("set_area")) {
        read.what = SetPolygon{set->ref(), {}, line.at("area").whole<std::uint8_t>(0, 63)};
    } else if (const auto why = line.find("stopped")) {
        read.what = Stopped{why->word().substr(0, 200)};
    } else {
        throw std::runtime_error("it has no \"query\", and does not change a mesh");
    }
}

}  // namespace

LogLine read_log_line(std::string_view text, const model::Question& usual) {
    // DOS ends a file with Ctrl-Z.
    if (text.find_first_not_of(" \t\x1a") == std::string::npos) return {};
    LogLine read;
    try {
        if (text.size() > LogReader::longest_line) throw std::runtime_error("it is over 64 MB long");
        if (text.find('\0') != std::string::npos)
            throw std::runtime_error("it has a byte of zero, and is no text");
        const Json json = Json::parse(text);
        read_object({json, "a line"}, usual, read);
    } catch (const Json::parse_error& error) {
        read.what =
            BadLine{error.byte > text.size()
                        ? "it is cut short; each line must be one whole object of JSON"
                        : fmt::format("it is not JSON, at column {}; each line must be one whole object",
                                      error.byte)};
    } catch (const std::exception& error) {
        read.what = BadLine{error.what()};
    }
    if (BadLine* const bad = std::get_if<BadLine>(&read.what))
        bad->is_of_change =
            std::ranges::any_of(std::array{"\"init\"", "_tile\"", "\"set_"},
                                [text](const char* key) { return text.find(key) != std::string_view::npos; });
    return read;
}

}  // namespace vicinity::audit

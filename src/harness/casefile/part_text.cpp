#include <charconv>

#include "harness/casefile/body_text.hpp"

// The text of the cases that are not worlds. A parser's input is its bytes in hexadecimal.
namespace vicinity::casefile {

using namespace model;

HashCase read_hash(TextScanner& in) {
    HashCase hash;
    for (; in.accept("value"); in.next_line()) hash.values.push_back(in.whole<std::uint64_t>("a value"));
    if (in.peek() != "end") in.expected("'value' or 'end'");
    return hash;
}

void write_hash(TextWriter& out, const HashCase& hash) {
    for (const std::uint64_t value : hash.values) out.put("value {:#x}\n", value);
}

namespace {

/// In the order of `PoolStep::Kind`.
constexpr std::array<std::string_view, 5> step_names{"get", "find", "find-all", "clear", "fill"};

PoolStep read_pool_step(TextScanner& in) {
    using Kind = PoolStep::Kind;
    const std::size_t index = std::find(step_names.begin(), step_names.end(), in.peek()) - step_names.begin();
    if (index == step_names.size()) in.expected("'get', 'find', 'find-all', 'clear', 'fill' or 'end'");
    in.take();

    PoolStep step{.kind = static_cast<Kind>(index)};
    if (step.kind != Kind::clear) step.ref = in.whole<Ref>("a ref");
    if (step.kind == Kind::clear || step.kind == Kind::find_all) return step;
    LineKeys keys =
        step.kind == Kind::fill ? LineKeys(in, {"count"}, {"state"}) : LineKeys(in, {}, {"state"});
    while (keys.next()) {
        if (keys.is("state")) step.state = static_cast<std::uint8_t>(in.whole("a state", 0, 3));
        if (keys.is("count"))
            step.count = static_cast<std::uint32_t>(in.whole("a count", 0, text_limits::fill));
    }
    return step;
}

}  // namespace

PoolCase read_pool(TextScanner& in) {
    PoolCase pool;
    in.expect("pool");
    for (LineKeys keys(in, {"ref-bits", "capacity", "buckets"}); keys.next();) {
        if (keys.is("ref-bits")) {
            if (in.peek() != "32" && in.peek() != "64") in.expected("32 or 64");
            pool.ref_bits = in.whole<unsigned>("ref bits");
        }
        if (keys.is("capacity")) pool.capacity = in.whole<std::uint32_t>("a capacity");
        if (keys.is("buckets")) pool.buckets = in.whole<std::uint32_t>("a bucket count");
    }
    std::uint32_t filled = 0;
    for (in.next_line(); in.peek() != "end"; in.next_line()) {
        pool.steps.push_back(read_pool_step(in));
        filled += pool.steps.back().count;
        if (filled > text_limits::filled_in_all) {
            in.fail(fmt::format("expected at most {} refs filled in all, but found {}",
                                text_limits::filled_in_all, filled));
        }
    }
    return pool;
}

void write_pool(TextWriter& out, const PoolCase& pool) {
    out.put("pool ref-bits {} capacity {} buckets {}\n", pool.ref_bits, pool.capacity, pool.buckets);
    for (const PoolStep& step : pool.steps) {
        using Kind = PoolStep::Kind;
        out.put("{}", step_names.at(static_cast<std::size_t>(step.kind)));
        if (step.kind != Kind::clear) out.put(" {}", step.ref);
        if (step.kind != Kind::clear && step.kind != Kind::find_all) out.put(" state {}", step.state);
        if (step.kind == Kind::fill) out.put(" count {}", step.count);
        out.put("\n");
    }
}

namespace {

/// In the order of `QueueStep::Kind`.
constexpr std::array<std::string_view, 5> queue_step_names{"push", "pop", "lower", "clear", "fill"};

bool has_index(const QueueStep& step) {
    return step.kind == QueueStep::Kind::lower || step.kind == QueueStep::Kind::fill;
}

}  // namespace

QueueCase read_queue(TextScanner& in) {
    in.expect("queue");
    in.expect("capacity");
    QueueCase queue{static_cast<std::uint32_t>(in.whole("a capacity", 1, most_detour_nodes))};
    for (in.next_line(); in.peek() != "end"; in.next_line()) {
        const auto name = std::ranges::find(queue_step_names, in.peek());
        if (name == queue_step_names.end()) in.expected("'push', 'pop', 'lower', 'clear', 'fill' or 'end'");
        in.take();
        QueueStep& step = queue.steps.emplace_back(
            QueueStep{static_cast<QueueStep::Kind>(name - queue_step_names.begin())});
        if (has_index(step)) step.index = in.whole<std::uint16_t>("an index or a count");
        if (has_index(step) || step.kind == QueueStep::Kind::push)
            step.total = in.real("a total", FloatRange::not_negative);
    }
    return queue;
}

void write_queue(TextWriter& out, const QueueCase& queue) {
    out.require_version(3);
    out.put("queue capacity {}\n", queue.capacity);
    for (const QueueStep& step : queue.steps) {
        out.put("{}", queue_step_names.at(static_cast<std::size_t>(step.kind)));
        if (has_index(step)) out.put(" {}", step.index);
        if (has_index(step) || step.kind == QueueStep::Kind::push) out.put(" {}", step.total);
        out.put("\n");
    }
}

namespace {

Outline read_outline(TextScanner& in, std::string_view name) {
    if (!in.accept("outline")) in.expected(fmt::format("'outline {}'", name));
    in.expect(name);
    Outline outline;
    for (in.next_line(); in.accept("corner"); in.next_line()) {
        if (outline.size() == text_limits::outline_corners)
            in.fail(fmt::format("expected at most {} corners in an outline, but found more", outline.size()));
        outline.push_back(read_point(in));
    }
    return outline;
}

}  // namespace

OverlapCase read_overlap(TextScanner& in) {
    OverlapCase overlap;
    in.expect("tolerance");
    overlap.tolerance = in.real("a tolerance", FloatRange::not_negative);
    in.next_line();
    overlap.a = read_outline(in, "a");
    overlap.b = read_outline(in, "b");
    if (in.peek() != "end") in.expected("'corner' or 'end'");
    return overlap;
}

void write_overlap(TextWriter& out, const OverlapCase& pair) {
    out.put("tolerance {}\noutline a\n", pair.tolerance);
    for (const Point& corner : pair.a) out.put("  corner {}\n", spelt(corner));
    out.put("outline b\n");
    for (const Point& corner : pair.b) out.put("  corner {}\n", spelt(corner));
}

namespace {

void read_hex_word(TextScanner& in, std::string& bytes) {
    const std::string_view word = in.peek();
    if (word.size() % 2 != 0 || word.find_first_not_of("0123456789abcdefABCDEF") != std::string_view::npos)
        in.expected("pairs of hexadecimal digits");
    for (std::size_t i = 0; i < word.size(); i += 2) {
        unsigned char byte = 0;
        std::from_chars(word.data() + i, word.data() + i + 2, byte, 16);
        bytes += static_cast<char>(byte);
    }
    in.take();
}

}  // namespace

BytesCase read_bytes(TextScanner& in) {
    BytesCase body;
    for (; in.accept("hex"); in.next_line())
        while (!in.peek().empty()) read_hex_word(in, body.bytes);
    if (in.peek() != "end") in.expected("'hex' or 'end'");
    return body;
}

void write_bytes(TextWriter& out, const BytesCase& body) {
    constexpr std::size_t bytes_in_line = 32;
    constexpr std::size_t bytes_in_word = 4;
    for (std::size_t first = 0; first < body.bytes.size(); first += bytes_in_line) {
        out.put("hex");
        for (std::size_t i = first; i < std::min(first + bytes_in_line, body.bytes.size()); ++i)
            out.put("{}{:02x}", i % bytes_in_word == 0 ? " " : "", static_cast<unsigned char>(body.bytes[i]));
        out.put("\n");
    }
}

}  // namespace vicinity::casefile

#include <map>
#include <set>

#include "harness/check/target.hpp"
#include "harness/draw/canvas.hpp"
#include "harness/draw/markup.hpp"
#include "harness/targets/node_queue/node_queue.hpp"

namespace vicinity::node_queue {
namespace {

using namespace check;
using Kind = model::QueueStep::Kind;

/// A subject's queue and a multiset, taken through the same steps. Throws `Stop` when they differ.
class QueueCheck {
public:
    QueueCheck(const model::QueueCase& steps, const subjects::Subject& subject) : capacity_(steps.capacity) {
        std::uint64_t nodes = 1;
        for (const model::QueueStep& step : steps.steps)
            nodes += step.kind == Kind::fill ? step.index : step.kind == Kind::push ? 1 : 0;
        nodes_ = static_cast<std::uint32_t>(std::min<std::uint64_t>(nodes, model::most_detour_nodes));
        queue_ = subject.make_queue(capacity_, nodes_);
        if (!queue_)
            throw subjects::Unsupported("the subject " + std::string(subject.traits().name) +
                                        " has no node queue");
    }

    void run(const model::QueueStep& step) {
        if (step.kind == Kind::push) push(step.total);
        if (step.kind == Kind::pop && !waiting_.empty()) pop();
        // The fractions of the golden ratio's multiples lie evenly, and in no order.
        for (std::uint32_t i = 0; step.kind == Kind::fill && i < std::min(step.index, capacity_); ++i)
            push(step.total * (static_cast<float>(i * 40503 % 65536) / 65536));
        if (step.kind == Kind::lower && !waiting_.empty()) {
            auto& [node, total] =
                *std::next(waiting_.begin(), static_cast<std::ptrdiff_t>(step.index % waiting_.size()));
            totals_.erase(totals_.find(total));
            totals_.insert(total = std::max(0.0F, total - step.total));
            queue_->lower(node, total);
        }
        if (step.kind == Kind::clear) {
            queue_->clear();
            waiting_.clear();
            totals_.clear();
        }
        require_same("queue-empty", waiting_.empty(), queue_->is_empty(),
                     "whether it is empty, with {} waiting", waiting_.size());
        if (!waiting_.empty()) expect_least("top", queue_->top());
    }

    bool is_empty() const { return waiting_.empty(); }

    std::string draw() const {
        std::string bars;
        std::size_t place = 0;
        const double width = 600.0 / static_cast<double>(std::max<std::size_t>(waiting_.size(), 20));
        for (const auto& [node, total] : waiting_) {
            const double height = 2 + (total > 0 ? 150 * (total / *totals_.rbegin()) : 0);
            bars += fmt::format(
                "<rect x=\"{:.2f}\" y=\"{:.1f}\" width=\"{:.2f}\" height=\"{:.1f}\" fill=\"{}\"><title>node "
                "{}: {}</title></rect>\n",
                20 + width * static_cast<double>(place++), 160 - height, 0.8 * width, height,
                total == *totals_.begin() ? "#c25400" : "#0072b2", node, total);
        }
        return draw::svg_document(
            draw::heading_height(1) + 170, "A queue of " + draw::counted(waiting_.size(), "node"),
            {"Their totals, oldest first. One of the least, in orange, must come out next."}, bars);
    }

private:
    void push(float total) {
        if (waiting_.size() == capacity_ || pushed_ == nodes_) return;
        queue_->push(++pushed_, total);
        waiting_[pushed_] = total;
        totals_.insert(total);
    }

    void pop() {
        const std::uint32_t node = queue_->pop();
        expect_least("pop", node);
        waiting_.erase(node);
        totals_.erase(totals_.begin());
    }

    void expect_least(std::string_view call, std::uint32_t node) const {
        const auto found = waiting_.find(node);
        if (found != waiting_.end() && found->second == *totals_.begin()) return;
        stop("queue-order",
             failure_text(fmt::format("{}, with {} waiting", call, waiting_.size()),
                          fmt::format("a node with the total {}", *totals_.begin()),
                          found == waiting_.end() ? "one that is not waiting"
                                                  : fmt::format("one with {}", found->second)));
    }

    std::uint32_t capacity_;
    std::uint32_t nodes_;
    std::uint32_t pushed_ = 0;
    std::unique_ptr<subjects::NodeQueue> queue_;
    std::map<std::uint32_t, float> waiting_;
    std::multiset<float> totals_;
};

void check_case(const model::Body& body, Run& run) {
    const auto& steps = std::get<model::QueueCase>(body);
    QueueCheck queue(steps, run.subject);
    for (const model::QueueStep& step : steps.steps) {
        queue.run(step);
        if (run.watcher) run.watcher({[&queue] { return queue.draw(); }});
    }
    while (!queue.is_empty()) queue.run({Kind::pop});
}

/// The deepest node of a full heap rises to the top.
std::vector<model::Body> fixed_cases() {
    return {model::QueueCase{4096,
                             {{Kind::fill, 1000, 4095},
                              {Kind::pop},
                              {Kind::push, 2000},
                              {Kind::push, 0},
                              {Kind::pop},
                              {Kind::lower, 2000, 4094}}}};
}

constexpr std::array<std::string_view, 1> functions{"dtNodeQueue"};

}  // namespace

Checks checks() {
    return {.kind = model::QueueCase{},
            .generate = generate_case,
            .check = check_case,
            .fixed_cases = fixed_cases,
            .functions = functions};
}

}  // namespace vicinity::node_queue

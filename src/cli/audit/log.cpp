#include "cli/audit/log.hpp"

#include <deque>

#include <fmt/format.h>

#include "cli/audit/corridor.hpp"
#include "cli/audit/log_reader.hpp"
#include "cli/audit/logged_mesh.hpp"
#include "harness/draw/markup.hpp"
#include "harness/subjects/convert.hpp"

namespace vicinity::audit {
namespace {

using model::Answer;
using model::Question;
using model::Ref;

constexpr std::size_t lines_at_once = 8192;
constexpr std::size_t bytes_at_once = std::size_t{4} << 20;
constexpr std::size_t errors_named = 100;

/// A call, and what became of it.
struct Pending {
    std::uint64_t line;
    Call call;
    std::string_view unjudged_since;
    Mark mark;
    bool cure_differs = false;
};

Question renumbered(Question question, const check::RefMap& map) {
    question.start = map(question.start);
    question.goal = map(question.goal);
    for (Ref& ref : question.corridor) ref = map(ref);
    return question;
}

Answer renumbered(Answer answer, const check::RefMap& map) {
    check::renumber(answer, map);
    return answer;
}

/// A ref that the subject lacks must not pass for none.
check::RefMap into(const subjects::Numbering& numbering) {
    return [&numbering](Ref ref) { return ref == 0 ? 0 : std::max<Ref>(numbering.to_subject(ref), 1); };
}

check::RefMap out_of(const subjects::Numbering& numbering) {
    return [&numbering](Ref ref) { return numbering.to_file(ref); };
}

class LogAudit {
public:
    LogAudit(const std::filesystem::path& file, const io::Level* level, Queries queries,
             const subjects::Subject& subject, const Options& options, std::optional<std::uint64_t> only_line)
        : file_(file),
          level_(level),
          queries_(queries),
          subject_(subject),
          options_(options),
          only_line_(only_line) {
        if (level != nullptr) meshes_[""] = std::make_unique<LoggedMesh>(*level, subject, options);
        for (const check::Target* target : queries)
            report_.by_query.push_back(
                {std::string(target->name), {}, target->query->method, target->query->symptom});
        usual_.max_nodes = options.nodes;
    }

    report::AuditReport run() && {
        LogReader reader(file_);
        for (bool has_more = true; has_more;) {
            std::vector<std::string> texts;
            for (std::size_t bytes = 0; has_more && texts.size() < lines_at_once && bytes < bytes_at_once;) {
                std::optional<std::string> text =
                    log_.lines + texts.size() == only_line_ ? std::nullopt : reader.next();
                has_more = text.has_value();
                if (text) bytes += texts.emplace_back(std::move(*text)).size();
            }
            std::vector<LogLine> lines(texts.size());
            share_out(texts.size(), [&](std::size_t /*job*/, std::size_t i) {
                lines[i] = read_log_line(texts[i], usual_);
            });
            for (LogLine& line : lines) take(++log_.lines, line);
            while (!waiting_.empty()) settle(*waiting_.begin()->first);
            record();
        }
        if (!reader.trouble().empty()) refuse(log_.lines + 1, "the rest cannot be read: " + reader.trouble());
        finish();
        return std::move(report_);
    }

private:
    void share_out(std::size_t count, const std::function<void(std::size_t job, std::size_t i)>& work) const {
        constexpr std::size_t batch = 32;
        std::atomic<std::size_t> next = 0;
        const auto take_batches = [&](std::size_t job) {
            for (std::size_t first = 0; (first = next.fetch_add(batch)) < count;)
                for (std::size_t i = first; i < std::min(first + batch, count); ++i) work(job, i);
        };
        const std::size_t jobs = std::min<std::size_t>(options_.jobs, count / batch);
        jobs <= 1 ? take_batches(0) : in_parallel(jobs, take_batches);
    }

    void refuse(std::uint64_t line, std::string_view why) {
        if (log_.errors.size() < errors_named)
            log_.errors.push_back(fmt::format("{}: line {}: {}", log_.file, line, why));
        log_.bad.add(line);
    }

    LoggedMesh& mesh_named(const std::string& name) {
        auto found = meshes_.find(name);
        if (found == meshes_.end() && level_ != nullptr) found = meshes_.find("");
        if (found == meshes_.end())
            throw std::runtime_error("no line has made its mesh, and no MESH is given");
        return *found->second;
    }

    void take(std::uint64_t number, LogLine& line) {
        for (const std::string& key : line.unread_keys)
            if (unread_keys_.size() < 10) unread_keys_.insert(key.substr(0, 40));
        try {
            std::visit([&](auto& what) { take(number, line.mesh, what); }, line.what);
        } catch (const std::runtime_error& error) {
            refuse(number, error.what());
            if (!std::holds_alternative<Call>(line.what) && lost_change_ == 0) lost_change_ = number;
        }
    }

    void take(std::uint64_t /*line*/, const std::string& /*mesh*/, std::monostate /*blank*/) {}
    void take(std::uint64_t line, const std::string& /*mesh*/, BadLine& bad) {
        refuse(line, bad.why);
        if (bad.is_of_change && lost_change_ == 0) lost_change_ = line;
    }
    void take(std::uint64_t line, const std::string& /*mesh*/, Stopped& stopped) {
        stopped_ = fmt::format("The recording stopped at line {}: {}.", line, stopped.why);
    }

    void take(std::uint64_t line, const std::string& mesh, Call& call) {
        if (only_line_.value_or(line) != line) return;
        LoggedMesh& asked = mesh_named(mesh);
        waiting_[&asked].push_back(&calls_.emplace_back(Pending{line, std::move(call)}));
    }

    void take(std::uint64_t /*line*/, const std::string& name, MeshOptions& made) {
        if (level_ != nullptr) made.tolerance = level_->options.tolerance;
        auto mesh =
            std::make_unique<LoggedMesh>(io::Level{.name = "its mesh", .options = made}, subject_, options_);
        std::swap(mesh, meshes_[name]);
        if (mesh) retire(std::move(mesh));
    }

    template <class Change>
    void take(std::uint64_t /*line*/, const std::string& name, Change& change) {
        LoggedMesh& mesh = mesh_named(name);
        settle(mesh);
        mesh.change(std::move(change));
    }

    /// The page shows the mesh that had the most wrong answers.
    void retire(std::unique_ptr<LoggedMesh> mesh) {
        settle(*mesh);
        std::erase(staged_, mesh.get());
        mesh->drop_stage();
        asked_meshes_ += mesh->places.empty() ? 0 : 1;
        const auto weight = [](const LoggedMesh& each) { return std::pair(each.wrong, each.places.size()); };
        if (!shown_ || weight(*mesh) > weight(*shown_)) shown_ = std::move(mesh);
    }

    /// A server may have had thousands of meshes, and a stage takes far more memory than the tiles do.
    void keep_few_stages(LoggedMesh& latest) {
        std::erase(staged_, &latest);
        staged_.push_back(&latest);
        if (staged_.size() <= 32) return;
        staged_.front()->drop_stage();
        staged_.pop_front();
    }

    /// Judges the calls that wait for this mesh, before it changes.
    void settle(LoggedMesh& mesh) {
        auto entry = waiting_.extract(&mesh);
        if (entry.empty()) return;
        std::vector<Pending*>& calls = entry.mapped();
        share_out(calls.size(), [&](std::size_t /*job*/, std::size_t i) { prepare(mesh.mesh(), *calls[i]); });
        std::erase_if(calls, [](const Pending* pending) { return !pending->unjudged_since.empty(); });
        for (std::vector<std::span<Pending*>> parts{calls}; !parts.empty();) {
            const std::span<Pending*> part = parts.back();
            parts.pop_back();
            if (part.empty()) continue;
            LoggedMesh::Need need;
            for (const Pending* pending : part) mesh.add_need(pending->call, need);
            if (Stage* const stage = mesh.stage_for(need, part.size() == 1)) {
                keep_few_stages(mesh);
                share_out(part.size(),
                          [&](std::size_t job, std::size_t i) { mark(mesh, *stage, job, *part[i]); });
                for (const Pending* pending : part) show(mesh, *stage, *pending);
            } else if (part.size() == 1) {
                part[0]->unjudged_since = "the subject's refs cannot number all the tiles that they reach";
            } else {
                std::ranges::sort(part, {}, [](const Pending* pending) {
                    return std::pair(pending->call.question.start, pending->line);
                });
                parts.insert(parts.end(), {part.subspan(part.size() / 2), part.first(part.size() / 2)});
            }
        }
    }

    void prepare(const Mesh& mesh, Pending& pending) const {
        Call& call = pending.call;
        Question& asked = call.question;
        const auto nearest = [&mesh](const model::Point& point) {
            return static_cast<Ref>(mesh.nearest_polygon(subjects::to_library(point)));
        };
        if (!call.has_start) asked.start = nearest(asked.centre);
        if (!call.has_goal && call.target->query->arguments.needs_goal) asked.goal = nearest(asked.end);
        if (call.has_own_filter)
            pending.unjudged_since = "they use a filter of the game's own, which a log cannot hold";
        if (!call.target->runs_on(subject_))
            pending.unjudged_since = "the subject lacks their query";
        else if (std::ranges::count(queries_, call.target) == 0)
            pending.unjudged_since = "they are of another query than --query names";
    }

    /// What the subject says may be what the game was told. That is then judged with all that only the
    /// subject can show, such as its nodes.
    std::optional<check::Judgement> judge(const LoggedMesh& mesh, Stage& stage, std::size_t job,
                                          Pending& pending) {
        const Call& call = pending.call;
        const subjects::Numbering& numbering = stage.block.loaded.numbering;
        auto& [runner, cure] = stage.asker(job, *call.target);
        const check::AnswerParts& parts = runner.query.gives;
        const model::Graph& graph = stage.block.links.claimed;
        Question question = renumbered(call.question, into(numbering));
        find_corridor(runner.query, mesh.mesh(), mesh.margin(), numbering, graph, question);
        question = runner.completed(std::move(question));
        if (!runner.caller->can_ask(question) || (!call.answer && hangs_ >= most_hangs)) return std::nullopt;

        std::optional<Answer> cured;
        if (cure && cure->can_ask(question))
            cured = renumbered(
                cure->ask(renumbered(renumbered(question, out_of(numbering)), into(stage.cured.numbering))),
                out_of(stage.cured.numbering));
        // A ray's answer is a share of its length.
        const double per_length =
            1 / (parts.edge_and_cost
                     ? std::max(1.0, (spot_of(question.end) - spot_of(question.centre)).length())
                     : 1);
        const auto compare_with_cure = [&](const Answer& answer) {
            pending.cure_differs =
                cured && !are_alike(answer, *cured, parts,
                                    std::max(stage.noticeable, stage.level.options.tolerance), per_length);
        };
        if (!call.answer) {
            check::Judgement judged = runner.judge(question, false);
            hangs_ += judged.is_unanswered() ? 1 : 0;
            compare_with_cure(renumbered(judged.actual, out_of(numbering)));
            return judged;
        }

        // A port rounds in its own way, and so may its log.
        const double rounding = stage.level.options.tolerance / 2;
        const auto is_logged = [&](const Answer& answer) {
            return are_alike(call.answer->filled_from(answer), answer, parts, rounding, per_length);
        };
        if (cured) compare_with_cure(call.answer->filled_from(*cured));
        try {
            if (hangs_ < most_hangs && is_logged(renumbered(runner.ask(question, graph), out_of(numbering))))
                return runner.judge(question, false);
        } catch (const subjects::SubjectCrash&) {
            ++hangs_;
        }
        if (cured && is_logged(*cured))
            return runner.judge_given(question, renumbered(*cured, into(numbering)));
        LoggedAnswer logged = *call.answer;
        check::renumber(logged.given, into(numbering));
        return judge_logged(runner, question, logged, rounding);
    }

    void mark(const LoggedMesh& mesh, Stage& stage, std::size_t job, Pending& pending) {
        if (!stage.block.loaded.crashes.empty()) {
            pending.unjudged_since = "the subject crashes on a tile that they need";
            return;
        }
        std::optional<check::Judgement> judged;
        try {
            judged = judge(mesh, stage, job, pending);
        } catch (const std::runtime_error&) {
            judged.reset();  // one line must not cost the rest their verdict
        }
        if (judged) pending.mark = Mark::of(*judged);
        if (!judged) pending.unjudged_since = "the subject cannot be asked them, or has hung too often";
    }

    report::Finding& finding_of(const Pending& pending) {
        const std::pair key(pending.call.target, pending.mark.cause);
        const auto found = findings_.find(key);
        return found != findings_.end() ? found->second
                                        : findings_[key] = blank_finding(*key.first, *key.second, options_);
    }

    std::size_t index_of(const Pending& pending) const {
        return std::ranges::find(queries_, pending.call.target) - queries_.begin();
    }

    /// Puts it on the map and among the examples, while its tiles are at hand.
    void show(LoggedMesh& mesh, Stage& stage, const Pending& pending) {
        const auto& [asked, abstained, harm, cause, route, words] = pending.mark;
        const Question& question = pending.call.question;
        const bool has_start = mesh.mesh().polygon(PolyRef{question.start}).has_value();
        if (asked && has_start && options_.for_page) mesh.places[question.start].count(index_of(pending));
        if (cause == nullptr) return;
        ++mesh.wrong;
        lost_starts_ += has_start ? 0 : 1;
        const auto options = [&pending] { return fmt::format("--line {}", pending.line); };
        if (has_start && options_.for_page)
            mesh.places[question.start].add(
                {index_of(pending), cause->name, 1, harm, question.centre, options()});
        report::Finding& finding = finding_of(pending);
        if (!wants_example(finding, question.centre, options_)) return;
        Pending again{pending.line, pending.call};
        std::optional<check::Judgement> judged = judge(mesh, stage, 0, again);
        if (!judged) return;
        report::Example example =
            example_of(stage.block, *pending.call.target, subject_, std::move(*judged), options_);
        example.line = pending.line;
        example.options = options();
        add_example(finding, std::move(example));
    }

    /// In the order of their lines.
    void record() {
        for (const Pending& pending : calls_) {
            if (!pending.mark.asked) {
                ++unjudged_[pending.unjudged_since];
                continue;
            }
            report::AuditedQuery& query = report_.by_query[index_of(pending)];
            query.even.count(pending.mark.cause != nullptr);
            query.cure_changes += pending.cure_differs ? 1 : 0;
            log_.answered += pending.call.answer ? 1 : 0;
            report_.abstained += pending.mark.abstained ? 1 : 0;
            if (pending.mark.cause == nullptr) continue;
            report::Finding& finding = finding_of(pending);
            finding.even = ++finding.count;
            finding.lines.add(pending.line);
        }
        calls_.clear();
    }

    void finish() {
        for (auto& [name, mesh] : meshes_) retire(std::move(mesh));
        report_.queries = report_.even().queries;
        report_.wrong = report_.even().wrong;
        for (auto& [key, finding] : findings_) report_.findings.push_back(std::move(finding));
        rank(report_.findings);
        if (shown_ && options_.for_page) {
            show_level(shown_->last_seen(), report_);
            report_.places = std::move(shown_->places);
        }

        using draw::counted;
        std::vector<std::string>& unchecked = report_.unchecked;
        if (log_.bad.size() != 0)
            unchecked.push_back(fmt::format("{} could not be used: {}.", counted(log_.bad.size(), "line"),
                                            log_.bad.in_words()));
        if (lost_change_ != 0)
            unchecked.push_back(fmt::format(
                "From line {} on, the mesh may not be the game's, so a right answer may be called wrong.",
                lost_change_));
        for (const auto& [why, count] : unjudged_)
            unchecked.push_back(fmt::format("{} went unjudged: {}.", counted(count, "call"), why));
        if (!stopped_.empty()) unchecked.push_back(stopped_);
        if (!unread_keys_.empty())
            unchecked.push_back(fmt::format("These keys mean nothing to their query, and were not read: {}.",
                                            fmt::join(unread_keys_, ", ")));
        if (lost_starts_ != 0)
            unchecked.push_back(
                fmt::format("{} went wrong from a ref that names no polygon. Is this the game's mesh, and "
                            "are its refs split as the game's are?",
                            counted(lost_starts_, "call")));
        report_.not_asked.emplace_back(
            "Only the log's calls were judged. Audit the level without --calls to ask everywhere.");
        if (asked_meshes_ > 1)
            report_.not_asked.push_back(fmt::format(
                "The log asks {} meshes. The map shows the one with the most wrong answers.", asked_meshes_));
        report_.settings = {{"Lines", draw::grouped(log_.lines)},
                            {"Calls with an answer", draw::grouped(log_.answered)}};
    }

    const std::filesystem::path& file_;
    const io::Level* level_;
    Queries queries_;
    const subjects::Subject& subject_;
    const Options& options_;
    std::optional<std::uint64_t> only_line_;
    Question usual_ = options_.question;
    report::AuditReport report_{level_ != nullptr ? level_->name : file_.string(),
                                std::string(subject_.traits().name), options_.question.radius};
    report::Log& log_ = report_.log.emplace(report::Log{file_.string()});

    std::map<std::string, std::unique_ptr<LoggedMesh>> meshes_;
    std::unique_ptr<LoggedMesh> shown_;
    std::deque<LoggedMesh*> staged_;
    std::deque<Pending> calls_;
    std::map<LoggedMesh*, std::vector<Pending*>> waiting_;
    std::map<std::pair<const check::Target*, const check::Cause*>, report::Finding> findings_;
    std::map<std::string_view, std::uint64_t> unjudged_;
    std::set<std::string> unread_keys_;
    std::atomic<std::size_t> hangs_ = 0;
    std::size_t asked_meshes_ = 0;
    std::uint64_t lost_starts_ = 0;
    std::uint64_t lost_change_ = 0;
    std::string stopped_;
};

}  // namespace

report::AuditReport audit_log(const std::filesystem::path& file, const io::Level* level, Queries queries,
                              const subjects::Subject& subject, const Options& options,
                              std::optional<std::uint64_t> only_line) {
    return LogAudit(file, level, queries, subject, options, only_line).run();
}

}  // namespace vicinity::audit

#include "learner/backtest/backtest.h"

#include <algorithm>

#include "base/strings.h"
#include "config/site/disposition.h"
#include "learner/retrain/selection.h"
#include "store/journal/search.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxExamples = 50;
constexpr std::size_t kMaxExampleBytes = 200;

// One for each group of recipients who fared alike.
std::vector<Envelope> envelopes_of(const JournalEntry& entry) {
  std::vector<Envelope> envelopes;
  for (const GivenVerdict& verdict : entry.verdicts) {
    Envelope& envelope =
        envelopes.emplace_back(Envelope{entry.client_ip, entry.client_name, entry.helo, entry.login,
                                        entry.mail_from, verdict.recipients});
    for (const GivenVerdict& other : entry.verdicts) {
      if (&other != &verdict)
        std::ranges::copy(other.recipients, std::back_inserter(envelope.recipients));
    }
  }
  return envelopes;
}

bool is_broken(const Backtest::Example& one) {
  return one.before.label == one.truth && one.after.label != one.truth;
}

// The lower, the more a reader needs to see it.
int rank_of(const Backtest::Example& one) {
  if (is_broken(one)) return 0;
  if (one.before != one.after) return one.truth.empty() ? 1 : 2;
  return one.truth == kHam ? 3 : 4;
}

class Backtester {
 public:
  Backtester(const Settings& settings, const SiteJudge& before, const SiteJudge& after,
             const BacktestOptions& options)
      : settings_(settings), before_(before), after_(after), options_(options) {}

  void try_kept_mail() {
    const JournalPaths paths(settings_);
    if (!settings_.journal || is_missing(paths.database())) return;
    Database database = open_journal(paths);
    for (const EntryId id :
         find_entries(database, {.has_copy = true, .is_without_doctors_tests = true},
                      options_.max_messages)) {
      try {
        const JournalEntry entry = entry_meant(database, id_text(id));
        compare({id_text(id)}, read_copy(database, paths, entry), envelopes_of(entry))();
      } catch (const Error& error) {
        result_.warnings.push_back(fmt::format("{}: {}", id_text(id), error.what()));
      }
    }
  }

  void try_labelled_mail() {
    if (settings_.retrain.mailboxes.empty()) return;
    Settings limited = settings_;
    limited.retrain.max_messages = options_.max_messages;
    const Selection selection = select_mail_and_marks(limited, options_.threads);
    const LabelledMail& mail = selection.mail;
    const ReadReport report = read_mailboxes(
        mail.mailboxes, options_.threads, [&](const StoredMessage& message) -> Delivery {
          if (!selection.picks.contains(message.source)) return nullptr;
          return compare({message.source, mail.labels[mail.label_of_mailbox[message.mailbox]]},
                         message.bytes, {envelope_in_headers(message.bytes)});
        });
    for (const auto& lines : {selection.faults, selection.failures, report.failures})
      std::ranges::copy(lines, std::back_inserter(result_.warnings));
  }

  Backtest finish() { return std::move(result_); }

 private:
  Delivery compare(Backtest::Example example, std::string_view message,
                   const std::vector<Envelope>& envelopes) {
    const auto treatment = [](const SiteJudge::Result& judged) {
      return Backtest::Treatment{std::string(judged.verdict.label),
                                 disposition_of(judged.verdict, *judged.policy).action};
    };
    bool triggers = false;
    for (const Envelope& envelope : envelopes) {
      const SiteJudge::Result after = after_.judge(message, envelope);
      for (const RuleId id : after.truths.triggered())
        triggers |= std::ranges::count(options_.watched, after_.matcher().rules()[id].rule) != 0;
      example.after = treatment(after);
      example.before =
          &before_ == &after_ ? example.after : treatment(before_.judge(message, envelope));
      if (example.before != example.after) break;
    }
    if (triggers || example.before != example.after) {
      const FieldValues fields = read_fields(message, {settings_.parser});
      example.from = truncate(join(fields.of({FieldKind::from}), ", "), kMaxExampleBytes);
      example.subject = truncate(join(fields.of({FieldKind::subject}), ", "), kMaxExampleBytes);
    }
    return [this, triggers, example = std::move(example)] { count(example, triggers); };
  }

  void count(const Backtest::Example& one, bool triggers) {
    Backtest::Counts& counts = one.truth.empty() ? result_.kept : result_.labelled[one.truth];
    const bool changes = one.before != one.after;
    ++counts.messages;
    counts.triggered += triggers ? 1 : 0;
    counts.changed += changes ? 1 : 0;
    counts.mended += one.before.label != one.truth && one.after.label == one.truth ? 1 : 0;
    counts.broken += is_broken(one) ? 1 : 0;
    if (!changes && !triggers) return;
    std::vector<Backtest::Example>& examples = result_.examples;
    examples.insert(std::ranges::upper_bound(examples, rank_of(one), {}, rank_of), one);
    if (examples.size() > kMaxExamples) examples.pop_back();
  }

  const Settings& settings_;
  const SiteJudge& before_;
  const SiteJudge& after_;
  const BacktestOptions& options_;
  Backtest result_;
};

}  // namespace

Backtest run_backtest(const Settings& settings, const SiteJudge& before, const SiteJudge& after,
                      const BacktestOptions& options) {
  Backtester tester(settings, before, after, options);
  tester.try_kept_mail();
  tester.try_labelled_mail();
  return tester.finish();
}

}  // namespace riddle

#include "cli/output/scorecard_output.h"

#include "base/strings.h"
#include "cli/output/output.h"

namespace riddle {
namespace {

Json share_json(const Share& share) {
  const Interval interval = share.interval();
  return {{"count", share.count},
          {"of", share.of},
          {"rate", share.value()},
          {"interval", {interval.low, interval.high}}};
}

}  // namespace

int evaluate_with_progress(const LabelledMail& mail, unsigned threads, Evaluator& evaluator) {
  Progress progress;
  progress.begin("Classifying");
  const auto handle = [&](const StoredMessage& message) -> Delivery {
    const std::string& truth = mail.labels[mail.label_of_mailbox[message.mailbox]];
    return [&, deliver = evaluator.judge(message, truth)] {
      deliver();
      progress.step();
    };
  };
  return tell_of_skipped(read_mailboxes(mail.mailboxes, threads, handle));
}

std::string scorecard_text(const Scorecard& scorecard) {
  std::vector<std::vector<std::string>> matrix{{""}};
  for (const std::string& truth : scorecard.labels()) {
    matrix.front().push_back("called " + truth);
    matrix.push_back({truth});
    for (const std::string& label : scorecard.labels()) {
      matrix.back().push_back(std::to_string(scorecard.count(truth, label)));
    }
  }
  std::vector<std::vector<std::string>> rates;
  const auto add_rate = [&](const char* name, const Share& share) {
    if (share.of == 0) return;
    const Interval interval = share.interval();
    rates.push_back(
        {name, percent(share.value()), fmt::format("{} of {}", share.count, share.of),
         fmt::format("95% interval {} to {}", percent(interval.low), percent(interval.high))});
  };
  add_rate("Errors", scorecard.errors());
  add_rate("Ham lost", scorecard.ham_lost());
  add_rate("Spam missed", scorecard.spam_missed());
  if (const auto area = scorecard.area_above_roc())
    rates.push_back({"1-ROCA", fmt::format("{:.4f}%", 100 * *area)});
  return table(matrix, ~1U) + "\n" + table(rates, 0b110);
}

std::string misfiled_text(std::span<const Misfiled> misfiled) {
  std::vector<std::vector<std::string>> rows;
  for (const Misfiled& one : misfiled) {
    const std::size_t shown = std::min<std::size_t>(one.rules.size(), 2);
    rows.push_back({"  " + printable(one.source), one.truth + " called " + one.label,
                    shown == 0 ? "(default)" : join(std::span(one.rules).first(shown), ",")});
  }
  return table(rows);
}

Json scorecard_json(const Scorecard& scorecard) {
  Json confusion = Json::object();
  for (const std::string& truth : scorecard.labels()) {
    for (const std::string& label : scorecard.labels())
      confusion[truth][label] = scorecard.count(truth, label);
  }
  Json misfiled = Json::array();
  for (const Misfiled& one : scorecard.misfiled()) {
    misfiled.push_back(
        {{"source", one.source}, {"truth", one.truth}, {"label", one.label}, {"rules", one.rules}});
  }
  const auto area = scorecard.area_above_roc();
  return {{"messages", scorecard.errors().of},
          {"confusion", confusion},
          {"errors", share_json(scorecard.errors())},
          {"ham_lost", share_json(scorecard.ham_lost())},
          {"spam_missed", share_json(scorecard.spam_missed())},
          {"one_minus_roca", area ? Json(*area) : Json()},
          {"misfiled", misfiled}};
}

std::string thresholds_text(const Scorecard& scorecard) {
  std::vector<std::vector<std::string>> rows{
      {"From points", "Ham lost", "", "Spam caught", "", "In use for"}};
  for (const auto& [threshold, ham_lost, spam_caught, in_use] : scorecard.by_threshold()) {
    rows.push_back({fmt::format("{}", threshold), percent(ham_lost.value()),
                    std::to_string(ham_lost.count), percent(spam_caught.value()),
                    std::to_string(spam_caught.count), in_use});
  }
  if (rows.size() == 1) return {};
  const std::size_t others = scorecard.beyond_thresholds();
  return "\n" + table(rows, 0b11111) +
         (others == 0 ? ""
                      : fmt::format("No threshold applies to {}, which count alike in each row.\n",
                                    count_of(others, "message")));
}

Json thresholds_json(const Scorecard& scorecard) {
  Json rows = Json::array();
  for (const Scorecard::AtThreshold& row : scorecard.by_threshold()) {
    rows.push_back({{"threshold", row.threshold},
                    {"ham_lost", share_json(row.ham_lost)},
                    {"spam_caught", share_json(row.spam_caught)}});
  }
  return rows;
}

}  // namespace riddle

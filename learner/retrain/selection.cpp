#include "learner/retrain/selection.h"

#include <algorithm>
#include <map>

#include "base/clock.h"
#include "base/strings.h"
#include "learner/retrain/message_status.h"
#include "learner/retrain/standing_marks.h"

namespace riddle {
namespace {

// Fewer tagged messages in the inboxes can all be ones that users took out of Junk.
constexpr std::size_t kMinUnfiled = 20;

struct SurveyedMessage {
  std::string source;
  const MailFile* file;
  const std::string* mailbox;
  MessageStatus status;
};

class Selector {
 public:
  Selector(const RetrainSettings& settings, std::time_t now) : settings_(settings), now_(now) {}

  void survey(const std::string& label, const std::string& path, unsigned threads) {
    std::vector<SurveyedMessage>& messages = by_label_[label];
    const auto handle = [&](const StoredMessage& message) -> Delivery {
      return [&, status = status_of(message)] {
        ++result_.mailbox_sizes[path];
        messages.push_back({message.source, message.file, &path, status});
      };
    };
    try {
      result_.mail.add(label, find_mailbox(path, options_for_label(label, settings_.mailboxes,
                                                                   settings_.subfolders)));
      const ReadReport report = read_mailboxes(std::span(result_.mail.mailboxes).last(1), threads,
                                               handle, Extent::headers);
      for (const std::string& failure : report.failures) result_.failures.push_back(failure);
    } catch (const Error& error) {
      result_.faults.emplace_back(error.what());
    }
  }

  Selection finish() {
    result_.ham_tagged_spam = tagged_spam_in(kHam);
    result_.spam_tagged_spam = tagged_spam_in(kSpam);
    for (const auto& [label, messages] : by_label_) {
      result_.label_sizes[label] = messages.size();
      pick_from(label, messages);
    }
    result_.mail = files_with_picks();
    return std::move(result_);
  }

 private:
  Share tagged_spam_in(std::string_view label) const {
    Share share;
    const auto found = by_label_.find(label);
    if (found == by_label_.end()) return share;
    for (const SurveyedMessage& surveyed : found->second) {
      share.of += surveyed.status.tagged.empty() ? 0 : 1;
      share.count += surveyed.status.tagged == kSpam ? 1 : 0;
    }
    return share;
  }

  double age_in_days(const MessageStatus& status) const {
    return static_cast<double>(std::max<std::time_t>(0, now_ - status.arrived)) / kSecondsPerDay;
  }

  // Where nothing files tagged spam into Junk, it lies in the inbox without anyone's wish.
  bool spam_is_not_filed() const {
    return result_.ham_tagged_spam.count >= std::max(kMinUnfiled, result_.spam_tagged_spam.count);
  }

  // Empty if the message is to be learned from.
  std::string_view reason_against(std::string_view label, const MessageStatus& status,
                                  Pick pick) const {
    if (settings_.max_age_days && age_in_days(status) > *settings_.max_age_days) {
      return "older than max_age_days";
    }
    const bool may_be_unsorted = pick.is_correction && label == kHam;
    if (may_be_unsorted && (status.is_seen == false || spam_is_not_filed())) {
      return "tagged, but still in the inbox";
    }
    const bool was_sorted = pick.is_correction && (!may_be_unsorted || status.is_seen == true);
    return pick.is_fresh && !was_sorted ? "younger than min_age_days" : "";
  }

  void pick_from(const std::string& label, const std::vector<SurveyedMessage>& messages) {
    std::vector<std::pair<const SurveyedMessage*, Pick>> eligible;
    for (const SurveyedMessage& surveyed : messages) {
      const MessageStatus& status = surveyed.status;
      const Pick pick{status.arrived, status.tagged != label && by_label_.contains(status.tagged),
                      age_in_days(status) < settings_.min_age_days};
      if (const std::string_view reason = reason_against(label, status, pick); reason.empty()) {
        eligible.emplace_back(&surveyed, pick);
      } else {
        ++result_.left_out[std::string(reason)];
      }
    }
    std::ranges::stable_sort(eligible, std::greater(), [](const auto& one) {
      return std::pair(one.second.is_correction, one.second.arrived);
    });
    if (eligible.size() > settings_.max_messages) {
      result_.left_out["past max_messages"] += eligible.size() - settings_.max_messages;
      eligible.resize(settings_.max_messages);
    }
    for (const auto& [surveyed, pick] : eligible) {
      result_.picks.emplace(surveyed->source, pick);
      result_.corrections += pick.is_correction ? 1 : 0;
      ++result_.picks_in_mailbox[*surveyed->mailbox];
      picked_files_.insert(surveyed->file);
    }
  }

  LabelledMail files_with_picks() const {
    const LabelledMail& all = result_.mail;
    LabelledMail kept;
    for (std::size_t i = 0; i < all.mailboxes.size(); ++i) {
      Mailbox mailbox{all.mailboxes[i].path};
      for (const MailFile& file : all.mailboxes[i].files) {
        if (picked_files_.contains(&file)) mailbox.files.push_back(file);
      }
      if (!mailbox.files.empty()) kept.add(all.labels[all.label_of_mailbox[i]], std::move(mailbox));
    }
    return kept;
  }

  const RetrainSettings& settings_;
  std::time_t now_;
  std::map<std::string, std::vector<SurveyedMessage>, std::less<>> by_label_;
  std::set<const MailFile*> picked_files_;
  Selection result_;
};

}  // namespace

Selection select_mail(const RetrainSettings& settings, std::time_t now, unsigned threads) {
  Selector selector(settings, now);
  for (const auto& [label, path] : settings.mailboxes) selector.survey(label, path, threads);
  return selector.finish();
}

void add_marks(std::span<const Mark> marks, Selection& selection) {
  for (const std::string& label : std::vector(selection.mail.labels)) {
    Mailbox mailbox;
    for (const Mark& mark : marks) {
      if (mark.label != label) continue;
      mailbox.files.push_back(mark.file);
      selection.picks.emplace(mark.file.name, Pick{mark.id / kIdsPerSecond, true, true, true});
    }
    if (!mailbox.files.empty()) selection.mail.add(label, std::move(mailbox));
  }
}

Selection select_mail_and_marks(const Settings& settings, unsigned threads) {
  Selection selection = select_mail(settings.retrain, std::time(nullptr), threads);
  add_marks(sort_out_marks(look_at_marks(settings).all, settings.parser, threads).standing,
            selection);
  return selection;
}

std::string describe(const Selection& selection) {
  std::vector<std::string> reasons;
  for (const auto& [reason, count] : selection.left_out) {
    reasons.push_back(fmt::format("{} {}", count, reason));
  }
  return fmt::format("Picked {}, with {}{}{}.", count_of(selection.picks.size(), "message"),
                     count_of(selection.corrections, "correction"),
                     reasons.empty() ? "" : "; left out ", join(reasons, ", "));
}

}  // namespace riddle

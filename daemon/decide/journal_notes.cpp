#include "daemon/decide/journal_notes.h"

#include <algorithm>

#include "base/strings.h"
#include "mail/own_tags.h"

namespace riddle {
namespace {

// Most messages are smaller, and cost no file of their own unless they are held.
constexpr std::size_t kMaxCopyInMemory = 256 << 10;
constexpr std::size_t kUsualCopy = 8 << 10;
constexpr std::size_t kMaxKeyHeader = 2000;

}  // namespace

JournalNotes::JournalNotes(JournalSink& sink, const LoadedConfig& config, bool heeds_pass)
    : sink_(sink),
      settings_(config.settings),
      heeds_pass_(heeds_pass),
      matched_(config.quoted_conditions) {
  if (config.may_keep_copies) copy_.emplace();
}

void JournalNotes::header(std::string_view name, std::string_view value) {
  if (!in_headers_) return;
  if (equals_ignoring_case(name, kReleaseHeader)) {
    if (heeds_pass_ && !digest_) {
      pass_ = value.substr(0, kMaxKeyHeader);
      digest_.emplace();
    }
    return;
  }
  if (digest_) digest_->header(name, value);
  for (const auto& [key, kept] : {std::pair{"from", &headers_.from},
                                  {"subject", &headers_.subject},
                                  {"message-id", &headers_.message_id}}) {
    if (equals_ignoring_case(name, key) && !*kept) *kept = truncate(trim(value), kMaxKeyHeader);
  }
  // Whoever reads the copy would believe them.
  if (!copy_ || claims_own_results(trim(name), value, settings_.parser)) return;
  if (copy_->rest.empty()) copy_->rest.reserve(kUsualCopy);
  copy_->rest.append(name).append(1, ':').append(value);
  append("\n");
}

void JournalNotes::body(std::string_view chunk) {
  if (digest_) digest_->body(chunk);
  end_headers();
  append(chunk);
}

void JournalNotes::end_headers() {
  if (std::exchange(in_headers_, false)) append("\n");
}

void JournalNotes::append(std::string_view bytes) {
  if (!copy_) return;
  copy_->rest += bytes;
  if (copy_->rest.size() <= kMaxCopyInMemory) return;
  if (!copy_->start) copy_->start = sink_.open_draft(settings_);
  copy_->start->append(std::exchange(copy_->rest, {}));
}

bool JournalNotes::is_copy_due(std::span<const Judgement> judgements) const {
  const Copies copies = settings_.journal ? settings_.journal->copies : Copies::none;
  return std::ranges::any_of(judgements, [&](const Judgement& one) {
    const bool is_ham = one.verdict && one.verdict->label == kHam;
    return copies == Copies::all || (copies == Copies::not_ham && !is_ham);
  });
}

bool JournalNotes::has_valid_pass() {
  return digest_ &&
         is_valid_release_pass(pass_, sink_.release_key(), digest_->finish(), std::time(nullptr));
}

void JournalNotes::send(MessageReport report, bool with_copy) {
  report.headers = &headers_;
  report.matched = matched_.values();
  if (with_copy) end_headers();
  if (with_copy && copy_) report.copy = &*copy_;
  sink_.add(report);
  if (with_copy) drop_copy();
}

}  // namespace riddle

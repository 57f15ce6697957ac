#include "mail/mailbox/mailbox_reader.h"

#include <memory>
#include <optional>

#include "base/error.h"
#include "base/strings.h"
#include "mail/mailbox/input.h"
#include "mail/mailbox/mbox.h"
#include "mail/options.h"

namespace riddle {
namespace {

constexpr std::size_t kBatchMessages = 32;
constexpr std::size_t kBatchBytes = 1 << 20;
constexpr std::size_t kHeadBytes = 1 << 16;

// A message on its way through a batch, or the reason why there is none.
struct Item {
  StoredMessage message;
  bool is_mail = true;
  bool in_mbox = false;
  bool maybe_merged = false;
  std::string failure;
  Delivery delivery;
};

// Walks through the files. An mbox can only be cut up in order, so that happens here.
class Cursor {
 public:
  explicit Cursor(std::span<const Mailbox> mailboxes) : mailboxes_(mailboxes) {}

  std::optional<Item> next() {
    if (!mbox_ && !advance()) return std::nullopt;
    Item item{.message = {.source = file_->name, .mailbox = mailbox_, .file = file_}};
    try {
      // A worker reads a file of one message.
      if (!file_->one_message) read_from_file(item);
    } catch (const Error& error) {
      item.failure = error.what();
      mbox_.reset();
    }
    return item;
  }

 private:
  bool advance() {
    while (mailbox_ < mailboxes_.size() && next_file_ == mailboxes_[mailbox_].files.size()) {
      ++mailbox_;
      next_file_ = 0;
    }
    if (mailbox_ == mailboxes_.size()) return false;
    file_ = &mailboxes_[mailbox_].files[next_file_++];
    return true;
  }

  void read_from_file(Item& item) {
    if (!mbox_) {
      auto input = std::make_unique<Input>(file_->open(), file_->name);
      const std::string_view head = input->peek(kHeadBytes);
      item.is_mail = looks_like_mail(head);
      if (!item.is_mail) return;
      if (!opens_mbox(head)) {
        item.message.bytes = input->take_rest();
        return;
      }
      mbox_ = std::move(input);
      reader_.emplace(*mbox_);
      number_ = 0;
    }
    item.message.bytes = reader_->next().value_or("");
    item.maybe_merged = reader_->may_hold_another();
    if (mbox_->peek(1).empty()) mbox_.reset();
    const bool is_one_of_several = ++number_ > 1 || mbox_;
    if (is_one_of_several) item.message.source += ":" + std::to_string(number_);
    // One message that was saved from an mbox is wanted, whatever its flags were.
    item.in_mbox = is_one_of_several ||
                   contains(std::string_view(item.message.bytes).substr(0, 1024), "X-IMAP: ");
  }

  std::span<const Mailbox> mailboxes_;
  std::size_t mailbox_ = 0;
  std::size_t next_file_ = 0;
  const MailFile* file_ = nullptr;
  std::unique_ptr<Input> mbox_;
  std::optional<MboxReader> reader_;
  std::size_t number_ = 0;
};

void process(Item& item, const MessageHandler& handle, Extent extent) {
  try {
    if (const MailFile& file = *item.message.file; file.one_message) {
      Input input(file.open(), file.name);
      const std::string_view head = input.peek(kHeadBytes);
      item.message.flags = flags_in_name(file.name);
      item.is_mail = looks_like_mail(head);
      if (item.is_mail) {
        item.message.bytes = extent == Extent::whole ? input.take_rest() : std::string(head);
      }
    }
  } catch (const Error& error) {
    item.failure = error.what();
  }
  remove_from_line_among_headers(item.message.bytes);
  if (item.in_mbox) item.message.flags = flags_in_mbox(item.message.bytes);
  try {
    if (item.is_mail && item.failure.empty() && !item.message.flags.deleted)
      item.delivery = handle(item.message);
  } catch (const LimitExceeded& error) {
    item.failure = item.message.source + ": " + error.what();
  }
  std::string().swap(item.message.bytes);
}

std::vector<Item> take_batch(Cursor& cursor) {
  std::vector<Item> batch;
  std::size_t bytes = 0;
  while (batch.size() < kBatchMessages && bytes < kBatchBytes) {
    std::optional<Item> item = cursor.next();
    if (!item) break;
    bytes += item->message.bytes.size();
    batch.push_back(std::move(*item));
  }
  return batch;
}

struct MailboxTally {
  std::size_t messages = 0;
  std::string first_failure;
};

void deliver(Item& item, ReadReport& report, MailboxTally& tally) {
  if (!item.failure.empty()) {
    if (tally.first_failure.empty()) tally.first_failure = item.failure;
    report.failures.push_back(std::move(item.failure));
  } else if (!item.is_mail) {
    report.not_mail.push_back(std::move(item.message.source));
  } else if (item.message.flags.deleted) {
    ++report.deleted;
  } else {
    if (item.maybe_merged) report.maybe_merged.push_back(item.message.source);
    ++report.messages;
    ++tally.messages;
    if (item.delivery) item.delivery();
  }
}

}  // namespace

ReadReport read_mailboxes(std::span<const Mailbox> mailboxes, unsigned threads,
                          const MessageHandler& handle, Extent extent) {
  ReadReport report;
  std::vector<MailboxTally> tallies(mailboxes.size());
  for (const Mailbox& mailbox : mailboxes) {
    report.failures.insert(report.failures.end(), mailbox.failures.begin(), mailbox.failures.end());
    report.deleted += mailbox.deleted;
  }
  Cursor cursor(mailboxes);
  run_in_order(threads, [&]() -> Job {
    const auto batch = std::make_shared<std::vector<Item>>(take_batch(cursor));
    if (batch->empty()) return nullptr;
    return [&, batch]() -> Delivery {
      for (Item& item : *batch) process(item, handle, extent);
      return [&, batch] {
        for (Item& item : *batch) deliver(item, report, tallies[item.message.mailbox]);
      };
    };
  });
  for (std::size_t i = 0; i < mailboxes.size(); ++i) {
    if (tallies[i].messages > 0) continue;
    if (!tallies[i].first_failure.empty()) throw Error(tallies[i].first_failure);
    fail_at(mailboxes[i].path, "the mailbox is empty, or what it holds is not mail");
  }
  return report;
}

}  // namespace riddle

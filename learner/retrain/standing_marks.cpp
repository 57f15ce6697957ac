#include "learner/retrain/standing_marks.h"

#include <algorithm>
#include <map>

#include "learner/corpus/extraction.h"

namespace riddle {

std::vector<std::string> read_marks(
    std::span<const Mark> marks, unsigned threads,
    const std::function<Delivery(const Mark&, const StoredMessage&)>& handle) {
  if (marks.empty()) return {};
  Mailbox all{"the marks"};
  for (const Mark& mark : marks) all.files.push_back(mark.file);
  try {
    ReadReport report = read_mailboxes({&all, 1}, threads, [&](const StoredMessage& message) {
      return handle(marks[message.file - all.files.data()], message);
    });
    for (const std::string& name : report.not_mail)
      report.failures.push_back(name + ": this is not mail");
    return report.failures;
  } catch (const Error& none_could_be_read) {
    return {none_could_be_read.what()};
  }
}

StandingMarks sort_out_marks(std::span<const Mark> marks, const ParserOptions& options,
                             unsigned threads) {
  StandingMarks result;
  std::map<std::uint64_t, const Mark*> by_message;
  result.failures = read_marks(marks, threads, [&](const Mark& mark, const StoredMessage& message) {
    return [&, identity = extract(message.bytes, options, {}).identity] {
      const Mark*& earlier = by_message[identity];
      if (earlier != nullptr && earlier->is_admins && !mark.is_admins)
        return result.spent.push_back(mark);
      if (earlier != nullptr) result.spent.push_back(*earlier);
      earlier = mark.label == kUndo ? nullptr : &mark;
      if (earlier == nullptr) result.spent.push_back(mark);
    };
  });
  for (const auto& [identity, mark] : by_message) {
    if (mark != nullptr) result.standing.emplace_back(*mark).identity = identity;
  }
  std::ranges::sort(result.standing, {}, &Mark::id);
  return result;
}

}  // namespace riddle

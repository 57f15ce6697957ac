#include "learner/corpus/word_runs.h"

#include "base/strings.h"
#include "mail/text/fold.h"
#include "mail/text/words.h"

namespace riddle {
namespace {

bool may_name_a_host(std::string_view piece) {
  for (std::size_t dot = 0; (dot = piece.find('.', dot + 1)) < piece.size() - 1;) {
    if (is_alnum(piece[dot - 1]) && is_alnum(piece[dot + 1])) return true;
  }
  return contains(piece, "@") || contains(piece, "://");
}

}  // namespace

std::vector<WordRun> word_runs(std::span<const std::string> values,
                               const std::function<bool(std::string_view word)>& is_usable) {
  std::vector<WordRun> runs(1);
  const auto end_run = [&] {
    if (!runs.back().empty()) runs.emplace_back();
  };
  for (const std::string& value : values) {
    const std::string folded = fold(value);
    for (const std::string_view piece : words_between(folded, " ")) {
      const bool is_name = may_name_a_host(piece);
      for (std::string& word : words_of(piece)) {
        // Text in a script without spaces may run on around a link.
        if (word.size() > kMaxWordBytes || !is_usable(word) || (is_name && !is_unspaced(word))) {
          end_run();
        } else {
          runs.back().push_back(std::move(word));
        }
      }
    }
    end_run();
  }
  runs.pop_back();
  return runs;
}

}  // namespace riddle

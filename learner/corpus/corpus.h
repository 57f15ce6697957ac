// Labelled mail, reduced to the terms that may stand in a rule.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "learner/core/dataset.h"
#include "learner/corpus/extraction.h"
#include "mail/mailbox/mailbox_reader.h"

namespace riddle {

struct LabelledMail {
  /// Each once; ham first if it is among them.
  std::vector<std::string> labels;
  std::vector<Mailbox> mailboxes;
  std::vector<LabelId> label_of_mailbox;

  void add(const std::string& label, Mailbox mailbox);
};

class TooLittleMail : public Error {
 public:
  using Error::Error;
};

/// Each label with a path.
using LabelledPaths = std::vector<std::pair<std::string, std::string>>;

/// How to find a label's mailboxes: a wildcard leads to no trash, drafts or sent mail, to junk only
/// for spam, and to nothing that `all` names more exactly for another label.
MailboxOptions options_for_label(std::string_view label, const LabelledPaths& all, bool subfolders);

using TermId = std::uint32_t;

struct Term {
  /// An index into the corpus's fields.
  std::uint32_t field;
  TermKind kind;
  std::string text;
  /// Depends only on the three above, so it breaks ties the same way in any order of mail.
  std::uint64_t hash;
};

struct Sample {
  std::string source;
  LabelId label = 0;
  std::vector<TermId> terms;
  /// In the order of `learned_numbers`.
  std::vector<double> numbers;
  /// Names its cluster of near-copies by the first of them. A cluster stays together in one fold.
  Row cluster = 0;
  /// Equal for mail from one list or one sender's domain.
  std::uint64_t origin = 0;
  double weight = 1;
  /// Equal for copies of a message, wherever they are filed.
  std::uint64_t identity = 0;
  /// Whether its label was given by hand, which goes before that of any other copy.
  bool is_marked = false;
  ResultsPresent results;
};

struct Corpus {
  std::vector<std::string> labels;
  std::vector<Field> fields;
  std::vector<Term> terms;
  /// No message twice.
  std::vector<Sample> samples;
  /// Rules quote users' mail, so a term needs this many messages.
  std::size_t min_messages = 0;
  Exclusions exclusions;
  /// Terms that a vote has a use for even if no mail has them; unset if they are excluded.
  std::optional<TermId> bare_note;
  std::optional<TermId> mixed_scripts;
  /// Whether the ham is all of one kind, as a mailing list's is.
  bool has_narrow_ham = false;

  ReadReport reading;
  /// For each mailbox, how many messages were taken from it, duplicates included.
  std::vector<std::size_t> taken;
  std::size_t duplicates = 0;
  /// For the admin: messages under two labels, and headers that were left out as leaks.
  std::vector<std::string> warnings;
  std::vector<std::string> own_domains;

  std::vector<Row> all_rows() const;
  std::optional<LabelId> id_of(std::string_view label) const;
  std::optional<TermId> find_term(FieldKind field, std::string_view text) const;
};

struct CorpusOptions {
  ParserOptions parser;
  Exclusions exclusions;
  unsigned threads = 1;
  /// Called after each message, on one thread at a time.
  std::function<void()> progress = [] {};
  /// How much the message from a source counts; 0 leaves it out. Called on any thread.
  std::function<double(const std::string&)> weight_of = [](const std::string&) { return 1.0; };
  /// Whether a message with this source and identity is left out after all.
  std::function<bool(const std::string&, std::uint64_t)> is_withheld =
      [](const std::string&, std::uint64_t) { return false; };
  std::function<bool(const std::string&)> is_marked = [](const std::string&) { return false; };
};

/// A message under two labels counts once: under that of its mark, the one where it weighs more,
/// or else the one that comes first. Throws Error.
Corpus read_corpus(const LabelledMail& mail, const CorpusOptions& options);

/// "90 ham, 10 spam".
std::string describe_mail(const Corpus& corpus);

}  // namespace riddle

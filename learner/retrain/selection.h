// Which messages of the configured mailboxes are learned from, and how much each counts.
#pragma once

#include <ctime>
#include <span>
#include <string>
#include <vector>

#include "base/hash.h"
#include "config/retrain_settings.h"
#include "learner/corpus/corpus.h"
#include "learner/evaluation/evaluation.h"
#include "store/generations/history.h"
#include "store/marks/marks.h"

namespace riddle {

struct Pick {
  std::time_t arrived;
  /// A user moved it against our verdict.
  bool is_correction;
  /// Younger than `min_age_days`, which only a correction may be.
  bool is_fresh;
  bool is_marked = false;
};

struct Selection {
  /// Without the files that hold no pick.
  LabelledMail mail;
  /// By source.
  StringMap<Pick> picks;

  /// By the path of each mailbox.
  Sizes picks_in_mailbox;

  /// Of all messages, picked or not.
  Sizes mailbox_sizes;
  Sizes label_sizes;
  /// Of the ham and of the spam that carries our header, how much it calls spam.
  Share ham_tagged_spam;
  Share spam_tagged_spam;

  std::size_t corrections = 0;
  /// By the reason, worded to follow a number.
  Sizes left_out;
  /// Why a mailbox gave nothing.
  std::vector<std::string> faults;
  /// Files that could not be read.
  std::vector<std::string> failures;
};

Selection select_mail(const RetrainSettings& settings, std::time_t now, unsigned threads);

/// Adds those whose label the selection has, as fresh corrections that count in no size.
void add_marks(std::span<const Mark> marks, Selection& selection);

/// What a retraining would pick now, the marks that stand included. Nothing is written.
Selection select_mail_and_marks(const Settings& settings, unsigned threads);

/// "Picked 90 messages, 2 of them corrections; left out 7 younger than min_age_days."
std::string describe(const Selection& selection);

}  // namespace riddle

#include "daemon/journal/entry_maker.h"

#include <algorithm>
#include <cstdlib>

#include "base/strings.h"
#include "mail/defect.h"
#include "mail/fields/address.h"
#include "mail/mime/encoded_words.h"
#include "mail/text/charset.h"
#include "rules/explain/reasons.h"
#include "rules/file/rule_writer.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxColumnBytes = 1000;

std::string column_of(std::string_view text) { return valid_utf8(truncate(text, kMaxColumnBytes)); }

std::string unfolded(const std::optional<std::string>& value) {
  std::string line = value.value_or("");
  std::erase_if(line, [](char c) { return c == '\n' || c == '\r'; });
  return line;
}

std::string role_of(const Rule& rule, const RuleSet& set) {
  if (rule.shadow) return "shadow";
  if (rule.points) return "points";
  return set.mode == Mode::vote ? "votes" : "decides";
}

GivenVerdict given_verdict(Judgement& judgement, Action action) {
  GivenVerdict given{.recipients = std::move(judgement.recipients),
                     .policy = judgement.policy->name,
                     .action = std::string(to_string(action)),
                     .action_alone = std::string(to_string(judgement.disposition.action)),
                     .stage = std::string(to_string(judgement.stage))};
  if (const auto& verdict = judgement.verdict) {
    given.label = verdict->label;
    given.points = verdict->points.total();
    given.scale = verdict->scale();
    given.note = why_no_rule_decides(*verdict);
  }
  return given;
}

}  // namespace

EntryMaker::EntryMaker(std::shared_ptr<const LoadedConfig> config, EntryId first_id)
    : config_(std::move(config)), first_id_(first_id), matched_text_(config_->matcher) {}

bool EntryMaker::serves(const LoadedConfig& config, EntryId id) const {
  return &config == config_.get() && std::abs(id - first_id_) < kRuleNumberLifetime;
}

void EntryMaker::add(EntryId id, MessageReport& report, JournalBatch& batch) {
  const Envelope& envelope = report.envelope;
  JournalEntry entry{.id = id,
                     .queue_id = column_of(report.queue_id),
                     .client_ip = lower(column_of(envelope.client_ip.value_or(""))),
                     .client_name = lower(column_of(envelope.client_name.value_or(""))),
                     .helo = column_of(envelope.helo.value_or("")),
                     .login = column_of(envelope.auth_user.value_or("")),
                     .mail_from = column_of(envelope.mail_from.value_or("")),
                     .action = std::string(to_string(report.action)),
                     .dry_run = config_->settings.dry_run,
                     .trouble = column_of(report.trouble)};
  read_headers(report.headers, entry);
  std::vector<std::string> rules;
  for (std::size_t i = 0; i < report.judgements.size(); ++i) {
    const std::optional<Verdict>& verdict = report.judgements[i].verdict;
    rules.push_back(verdict ? pack_rules(*verdict, report.matched, id, batch) : "");
    entry.verdicts.push_back(given_verdict(report.judgements[i], report.actions[i]));
  }
  batch.add(entry, rules);
}

void EntryMaker::read_headers(const KeyHeaders& headers, JournalEntry& entry) const {
  Defects ignored;
  HeaderDecoder decoder(config_->settings.parser.default_charset, ignored);
  entry.subject = column_of(decoder.decode(unfolded(headers.subject)));
  if (const std::vector<Address> from = parse_addresses(unfolded(headers.from)); !from.empty()) {
    entry.from = column_of(decoder.convert(from.front().address));
    entry.from_name = column_of(decoder.decode(from.front().name));
  }
  const std::string id = unfolded(headers.message_id);
  const std::string_view inside = std::string_view(id).substr(id.find('<') + 1);
  entry.message_id = column_of(trim(inside.substr(0, inside.find('>'))));
}

std::string EntryMaker::pack_rules(const Verdict& verdict, const MatchedValues& values, EntryId id,
                                   JournalBatch& batch) {
  std::string packed;
  packed.reserve(3 * (verdict.rules.size() + verdict.against.size()));
  for (const auto* rules :
       {&verdict.point_rules, &verdict.rules, &verdict.against, &verdict.shadow}) {
    for (const Rule* rule : *rules) {
      auto known = known_.find(rule);
      if (known == known_.end()) known = known_.emplace(rule, introduce(*rule, id, batch)).first;
      if (const auto [number, to_quote] = known->second; to_quote == nullptr) {
        pack_rule(number, nullptr, packed);
      } else {
        const std::vector<std::string> matched = matched_text_.of(*to_quote, values);
        pack_rule(number, &matched, packed);
      }
    }
  }
  return packed;
}

EntryMaker::KnownRule EntryMaker::introduce(const Rule& rule, EntryId id,
                                            JournalBatch& batch) const {
  const auto& compiled =
      *std::ranges::find(config_->matcher.rules(), &rule, &Matcher::CompiledRule::rule);
  const RuleSet& set = *compiled.set;
  const double weight = set.mode == Mode::vote ? set.vote_of(rule) : rule.accuracy.value_or(1);
  TriggeredRule facts{rule.id,
                      set.path,
                      role_of(rule, set),
                      rule.label,
                      rule.points.value_or(weight),
                      column_of(to_sentence(rule.when))};
  if (is_literal(rule)) facts.matched = literal_matches(rule);
  return {batch.number_of(facts, id), is_literal(rule) ? nullptr : &compiled};
}

}  // namespace riddle

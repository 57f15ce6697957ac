#include "daemon/journal/entry_maker.h"

#include <algorithm>
#include <cstdlib>

#include "base/strings.h"
#include "mail/defect.h"
#include "mail/fields/address.h"
#include "mail/mime/encoded_words.h"
#include "mail/text/charset.h"
#include "rules/file/rule_writer.h"

namespace riddle {
namespace {

constexpr std::size_t kMaxColumnBytes = 1000;

std::string column_of(std::string_view text) { return valid_utf8(truncate(text, kMaxColumnBytes)); }

std::string unfolded(std::string_view value) {
  std::string line(value);
  std::erase_if(line, [](char c) { return c == '\n' || c == '\r'; });
  return line;
}

GivenVerdict given_verdict(const QueuedVerdict& verdict) {
  return {{verdict.recipients.begin(), verdict.recipients.end()},
          verdict.policy->name,
          std::string(verdict.label),
          std::string(to_string(verdict.action)),
          std::string(to_string(verdict.action_alone)),
          std::string(to_string(verdict.stage)),
          verdict.points,
          verdict.scale,
          std::string(verdict.note)};
}

}  // namespace

EntryMaker::EntryMaker(std::shared_ptr<const LoadedConfig> config, EntryId first_id)
    : config_(std::move(config)), first_id_(first_id), matched_text_(config_->matcher) {
  for (const RuleSet& set : config_->matcher.sets()) known_.emplace_back(set.rules.size());
}

bool EntryMaker::serves(const LoadedConfig& config, EntryId id) const {
  return &config == config_.get() && std::abs(id - first_id_) < kRuleNumberLifetime;
}

void EntryMaker::add(const QueuedReport& report, JournalBatch& batch) {
  JournalEntry entry{.id = report.id,
                     .queue_id = column_of(report.queue_id),
                     .client_ip = lower(column_of(report.client_ip)),
                     .client_name = lower(column_of(report.client_name)),
                     .helo = column_of(report.helo),
                     .login = column_of(report.login),
                     .mail_from = column_of(report.mail_from),
                     .action = std::string(to_string(report.action)),
                     .dry_run = config_->settings.dry_run,
                     .trouble = column_of(report.trouble)};
  entry.checks = unpack_checks(report.checks);
  entry.result_headers = report.result_headers;
  read_headers(report, entry);
  std::vector<std::string> rules;
  for (const QueuedVerdict& verdict : report.verdicts) {
    rules.push_back(pack_rules(verdict, report, batch));
    entry.verdicts.push_back(given_verdict(verdict));
  }
  batch.add(entry, rules);
}

void EntryMaker::read_headers(const QueuedReport& report, JournalEntry& entry) const {
  Defects ignored;
  HeaderDecoder decoder(config_->settings.parser.default_charset, ignored);
  entry.subject = column_of(decoder.decode(unfolded(report.subject)));
  if (const std::vector<Address> from = parse_addresses(unfolded(report.from)); !from.empty()) {
    entry.from = column_of(decoder.convert(from.front().address));
    entry.from_name = column_of(decoder.decode(from.front().name));
  }
  const std::string id = unfolded(report.message_id);
  const std::string_view inside = std::string_view(id).substr(id.find('<') + 1);
  entry.message_id = column_of(trim(inside.substr(0, inside.find('>'))));
}

std::string EntryMaker::pack_rules(const QueuedVerdict& verdict, const QueuedReport& report,
                                   JournalBatch& batch) {
  const std::span<const RuleSet> sets = config_->matcher.sets();
  std::string packed;
  packed.reserve(3 * (verdict.of_set[0].size() + verdict.of_set[1].size()));
  const auto pack = [&](const Rule* rule, const RuleSet& set) {
    KnownRule& known = known_[&set - sets.data()][rule - set.rules.data()];
    if (known.number == 0) known = introduce(*rule, report.id, batch);
    if (known.to_quote == nullptr) return pack_rule(known.number, nullptr, packed);
    const std::vector<std::string> matched = matched_text_.of(*known.to_quote, report.matched);
    pack_rule(known.number, &matched, packed);
  };
  for (const Rule* rule : verdict.point_rules) pack(rule, set_of(*rule, sets));
  for (const auto side : verdict.of_set) {
    for (const Rule* rule : side) pack(rule, *verdict.set);
  }
  for (const Rule* rule : verdict.shadow) pack(rule, set_of(*rule, sets));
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
                      std::string(role_of(rule, set)),
                      rule.label,
                      rule.points.value_or(weight),
                      column_of(to_sentence(rule.when))};
  facts.description = column_of(trim(rule.description));
  if (is_literal(rule)) facts.matched = literal_matches(rule);
  return {batch.number_of(facts, id), is_literal(rule) ? nullptr : &compiled};
}

}  // namespace riddle

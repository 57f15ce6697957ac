#include "rules/check/lint.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "base/strings.h"
#include "mail/auth_result.h"
#include "mail/text/url.h"
#include "rules/check/regex_lint.h"
#include "rules/operand.h"
#include "rules/pasted_names.h"
#include "rules/wildcard.h"

namespace riddle {
namespace {

constexpr auto kCommonHeaders = std::to_array<std::string_view>({"authentication-results",
                                                                 "auto-submitted",
                                                                 "bcc",
                                                                 "cc",
                                                                 "content-disposition",
                                                                 "content-id",
                                                                 "content-language",
                                                                 "content-transfer-encoding",
                                                                 "content-type",
                                                                 "date",
                                                                 "delivered-to",
                                                                 "dkim-signature",
                                                                 "errors-to",
                                                                 "feedback-id",
                                                                 "from",
                                                                 "importance",
                                                                 "in-reply-to",
                                                                 "list-help",
                                                                 "list-id",
                                                                 "list-post",
                                                                 "list-subscribe",
                                                                 "list-unsubscribe",
                                                                 "list-unsubscribe-post",
                                                                 "message-id",
                                                                 "mime-version",
                                                                 "organization",
                                                                 "precedence",
                                                                 "received",
                                                                 "received-spf",
                                                                 "references",
                                                                 "reply-to",
                                                                 "return-path",
                                                                 "sender",
                                                                 "subject",
                                                                 "thread-index",
                                                                 "thread-topic",
                                                                 "to",
                                                                 "user-agent",
                                                                 "x-mailer",
                                                                 "x-original-to",
                                                                 "x-originating-ip",
                                                                 "x-priority",
                                                                 "x-received",
                                                                 "x-sender",
                                                                 "x-spam-flag",
                                                                 "x-spam-score",
                                                                 "x-spam-status"});

std::string header_warning(const Field& field) {
  if (field.kind != FieldKind::header && field.kind != FieldKind::raw_header) return {};
  if (field.name == "return-path" || field.name == "bcc") {
    return fmt::format("Postfix hides {} from a milter; test {} instead", field.name,
                       field.name == "bcc" ? "rcpt" : "mail_from");
  }
  if (std::ranges::count(kCommonHeaders, field.name) != 0) return {};
  for (const std::string_view common : kCommonHeaders) {
    const bool like_length = field.name.size() <= common.size() + 1;
    if (like_length && edit_distance(field.name, common) == 1) {
      return fmt::format("the header \"{}\" is one letter from a common one; did you mean \"{}\"?",
                         field.name, common);
    }
  }
  return {};
}

std::string name_warning(const Condition& condition, const std::string& name) {
  const FieldKind kind = condition.field.kind;
  if (info(kind).type == FieldType::ip || name.empty()) return {};
  if (!takes_wildcards(condition)) {
    // An address literal is a host too.
    const bool is_odd = name.find_first_of("[](){}<>|^'?:\\=!") != std::string::npos &&
                        !(name.starts_with('[') && name.ends_with(']'));
    return is_odd ? "is not a domain, and never matches; write one name, such as example.org" : "";
  }
  if (name.ends_with('@')) return "has no domain, and never matches; for any, add *";
  if (name.find_first_of(" \t,;<>\"\\") != std::string::npos || name.starts_with('/') ||
      name.starts_with('^')) {
    return "is not one address, and never matches; write one to a line";
  }
  if (contains(name, "@") || has_wildcard(name)) return {};
  if (could_be_domain(name)) {
    return fmt::format("is a domain, and no address equals it; write *@{}, or use \"under\"", name);
  }
  // Local mail may go to a bare name.
  return info(kind).in_envelope() ? "" : "is not an address, and never matches";
}

std::string names_warning(const Condition& condition, const std::string& operand, bool is_mixed) {
  if (is_mixed && map_action_of(operand) != MapAction::none) {
    return "is ignored, since this map both allows and stops; put each kind in a list of its own";
  }
  for (const std::string& name : names_meant(condition, operand)) {
    if (std::string warning = name_warning(condition, name); !warning.empty()) return warning;
  }
  return {};
}

std::string regex_warning(const Condition& condition, const std::string& operand) {
  const std::string lost =
      regex_input_of(condition) == RegexInput::folded ? lost_by_folding(operand) : "";
  if (!lost.empty()) {
    return fmt::format("looks at {}, which \"matches\" does not see; use \"matches_verbatim\"{}",
                       lost, contains(lost, "case") ? ", or start it with (?i)" : "");
  }
  if (condition.is_counted() && (contains(operand, "*?") || contains(operand, "+?"))) {
    return "has a lazy repeat, but in a count each takes all that it can; write [^>]* and the like "
           "for .*?";
  }
  const bool has_slashes = operand.size() > 2 && operand.starts_with('/') &&
                           (operand.ends_with('/') || operand.ends_with("/i"));
  return has_slashes && condition.field.kind != FieldKind::url
             ? "has slashes around it, which must then be in the text too"
             : "";
}

std::string result_warning(const Condition& condition, const std::string& operand) {
  // The last is older than RFC 8601, and some milters still write it.
  constexpr auto kResults = std::to_array<std::string_view>(
      {kPass, kFail, kSoftFail, kNeutral, kNoResult, kPolicy, kTempError, kPermError, "hardfail"});
  const FieldKind kind = condition.field.kind;
  const bool is_result =
      kind == FieldKind::auth_spf || kind == FieldKind::auth_dkim || kind == FieldKind::auth_dmarc;
  if (!compares_whole_values(condition.op) || (!is_result && kind != FieldKind::auth_dmarc_policy))
    return {};
  const std::span<const std::string_view> known =
      is_result ? std::span<const std::string_view>(kResults) : kDmarcPolicies;
  return std::ranges::count(known, lower(operand)) == 0
             ? "is no value of this field" + suggest(lower(operand), known)
             : "";
}

std::string operand_warning(const Condition& condition, const std::string& operand) {
  // There every sign counts as it stands, and a regex is Perl's.
  if (info(condition.field.kind).type == FieldType::bytes) return {};
  if (operand.starts_with("“") || operand.starts_with("‘")) {
    return "starts with a curly quote, which is part of the text; use \" or '";
  }
  if (condition.op == Operator::has && operand.find_first_of("*+|\\^!?[") != std::string::npos) {
    return "has signs that \"has\" ignores; use \"contains\" or \"matches\"";
  }
  if (condition.op == Operator::in && condition.typed.size() == 1 && contains(operand, ",")) {
    return "is one value; for several, write [a, b]";
  }
  const bool is_file_name = condition.field.kind == FieldKind::attachment_name ||
                            condition.field.kind == FieldKind::url ||
                            condition.field.kind == FieldKind::helo;
  if (is_file_name && !takes_regex(condition.op) && contains(operand, "*")) {
    return "has a *, which is a wildcard only in an address; use \"matches\"";
  }
  return takes_regex(condition.op) ? regex_warning(condition, operand)
                                   : result_warning(condition, operand);
}

void warn_of_operands(const RuleSet& set, const Condition& condition, Diagnostics& diagnostics) {
  const bool is_mixed = mixes_map_actions(condition);
  for (std::size_t i = 0; i < condition.operands().size(); ++i) {
    const std::string& operand = condition.operands()[i];
    const std::string warning = lists_names(condition) ? names_warning(condition, operand, is_mixed)
                                                       : operand_warning(condition, operand);
    if (warning.empty()) continue;
    diagnostics.warning(condition.list ? condition.list->path : set.path,
                        condition.list ? Location{condition.list->lines[i], 1} : condition.where,
                        in_quotes(operand) + " " + warning);
  }
}

std::string label_warning(const std::string& label) {
  if (std::ranges::count(kActions, label, &ActionInfo::name) != 0) {
    return fmt::format("\"{0}\" here is only a label; to {0} mail, add \"action: {0}\"", label);
  }
  if (parse_number(label))
    return fmt::format(
        "\"{0}\" here is a label; for points, write \"points: {0}\" in place of \"then\"", label);
  for (const std::string_view usual : {kHam, kSpam}) {
    if (label != usual && label != "scam" && edit_distance(lower(label), usual) <= 1) {
      return fmt::format("\"{}\" is a label of its own; did you mean \"{}\"?", label, usual);
    }
  }
  return {};
}

void warn_of_rule(const RuleSet& set, const Rule& rule, std::set<std::string>& lists_seen,
                  Diagnostics& diagnostics) {
  const auto warn = [&](Location where, const std::string& warning) {
    if (!warning.empty()) diagnostics.warning(set.path, where, warning);
  };
  warn(rule.where, label_warning(rule.label));
  if (rule.expires && rule.has_expired(std::time(nullptr))) {
    warn(rule.where,
         fmt::format("rule \"{}\" expired after {}, and is off; remove it, or move the day",
                     rule.id, rule.expires->day));
  }
  if (rule.weight && set.mode != Mode::vote) {
    warn(rule.where, "\"weight\" counts only in a vote; add \"mode: vote\", or remove it");
  }
  for (const Condition* condition : conditions_in(rule.when)) {
    warn(condition->where, header_warning(condition->field));
    if (!condition->list || lists_seen.insert(condition->key()).second) {
      warn_of_operands(set, *condition, diagnostics);
    }
  }
}

}  // namespace

void lint_rules(std::span<const RuleSet> sets, Diagnostics& diagnostics) {
  std::map<std::string_view, const RuleSet*> file_of_id;
  std::set<std::string> lists_seen;
  for (const RuleSet& set : sets) {
    const auto warn = [&](const std::string& warning) {
      if (!warning.empty()) diagnostics.warning(set.path, {1, 1}, warning);
    };
    warn(label_warning(set.default_label));
    for (const auto& [label, head_start] : set.bias) warn(label_warning(label));
    for (const Rule& rule : set.rules) {
      warn_of_rule(set, rule, lists_seen, diagnostics);
      if (const auto [first, added] = file_of_id.emplace(rule.id, &set); !added) {
        diagnostics.warning(
            set.path, rule.where,
            fmt::format("the id \"{}\" is also used in {}; logs cannot tell them apart", rule.id,
                        first->second->path));
      }
    }
  }
}

}  // namespace riddle

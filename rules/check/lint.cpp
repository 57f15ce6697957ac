#include "rules/check/lint.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "base/strings.h"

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

std::string operand_warning(const Condition& condition, const std::string& operand) {
  if (operand.starts_with("“") || operand.starts_with("‘")) {
    return in_quotes(operand) +
           " starts with a curly quote, which is part of the text; use \" or '";
  }
  if (condition.op == Operator::has && operand.find_first_of("*+|\\^!?[") != std::string::npos) {
    return in_quotes(operand) + " has signs that \"has\" ignores; use \"contains\" or \"matches\"";
  }
  if (condition.op == Operator::in && condition.typed.size() == 1 && contains(operand, ",")) {
    return in_quotes(operand) + " is one value; for several, write [a, b]";
  }
  if (condition.op == Operator::matches && operand.size() > 2 && operand.starts_with('/') &&
      (operand.ends_with('/') || operand.ends_with("/i")) &&
      condition.field.kind != FieldKind::url) {
    return in_quotes(operand) + " has slashes around it, which must then be in the text too";
  }
  return {};
}

std::string label_warning(const std::string& label) {
  if (std::ranges::count(kActions, label, &ActionInfo::name) != 0) {
    return fmt::format("\"{0}\" here is only a label; to {0} mail, add \"action: {0}\"", label);
  }
  for (const std::string_view usual : {kHam, kSpam}) {
    if (label != usual && label != "scam" && edit_distance(lower(label), usual) <= 1) {
      return fmt::format("\"{}\" is a label of its own; did you mean \"{}\"?", label, usual);
    }
  }
  return {};
}

void warn_of_rule(const RuleSet& set, const Rule& rule, Diagnostics& diagnostics) {
  const auto warn = [&](Location where, const std::string& warning) {
    if (!warning.empty()) diagnostics.warning(set.path, where, warning);
  };
  warn(rule.where, label_warning(rule.label));
  if (rule.weight && set.mode != Mode::vote) {
    warn(rule.where, "\"weight\" counts only in a vote; add \"mode: vote\", or remove it");
  }
  for (const Condition* condition : conditions_in(rule.when)) {
    warn(condition->where, header_warning(condition->field));
    for (const std::string& operand : condition->typed) {
      warn(condition->where, operand_warning(*condition, operand));
    }
  }
}

}  // namespace

void lint_rules(std::span<const RuleSet> sets, Diagnostics& diagnostics) {
  std::map<std::string_view, const RuleSet*> file_of_id;
  for (const RuleSet& set : sets) {
    const auto warn = [&](const std::string& warning) {
      if (!warning.empty()) diagnostics.warning(set.path, {1, 1}, warning);
    };
    warn(label_warning(set.default_label));
    for (const auto& [label, head_start] : set.bias) warn(label_warning(label));
    for (const Rule& rule : set.rules) {
      warn_of_rule(set, rule, diagnostics);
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

#include "cli/output/entry_output.h"

#include <map>

#include "base/clock.h"
#include "base/strings.h"
#include "cli/output/check_output.h"
#include "mail/fields/envelope.h"
#include "rules/points.h"

namespace riddle {
namespace {

constexpr std::size_t kVotesOfSideShown = 5;

std::string fate_text(const JournalEntry& entry, const GivenVerdict& verdict,
                      const std::string& path) {
  std::string text = verdict.action;
  if (verdict.action_alone != verdict.action)
    text += fmt::format(" (alone: {})", verdict.action_alone);
  if (entry.dry_run) text += ", but delivered in a dry run";
  if (!verdict.policy.empty()) text += ", by the policy " + verdict.policy;
  if (const Release* release = entry.release_to(path)) {
    text += (release->is_done ? "; released on " : "; perhaps released on ") +
            local_time(release->time);
  }
  return text;
}

std::string effect_of(const TriggeredRule& rule) {
  if (rule.role == "points") return fmt::format("{:+} points", rule.weight);
  if (rule.role == "votes") return fmt::format("votes {:.2f} for {}", rule.weight, rule.label);
  return rule.role == "shadow" ? "is a shadow" : "decides: " + rule.label;
}

std::string rule_text(const TriggeredRule& rule, bool in_full) {
  std::string text =
      fmt::format("    {} {}: {}", rule.id, effect_of(rule),
                  in_full ? rule.conditions : rule_in_a_line(rule.conditions, rule.description));
  std::vector<std::string> quotes;
  for (const std::string& matched : rule.matched) quotes.push_back("«" + matched + "»");
  return printable(quotes.empty() ? text : text + "; matched " + join(quotes, ", ")) + "\n";
}

std::string verdict_text(const GivenVerdict& verdict, bool all_rules) {
  if (verdict.label.empty()) return {};
  std::string text = printable(fmt::format("  Verdict: {}, {:.2f} points, at the stage {}{}{}",
                                           verdict.label, verdict.points, verdict.stage,
                                           verdict.note.empty() ? "" : ": ", verdict.note)) +
                     "\n";
  double of_vote = verdict.points;
  for (const TriggeredRule& rule : verdict.rules)
    of_vote -= rule.role == "points" ? rule.weight : 0;
  if (to_millionths(of_vote) != 0) {
    text += fmt::format("    the vote gives {:.2f} points: {} and spam's lead, the bias included\n",
                        of_vote, kSpamPoints);
  }
  std::map<std::string, std::size_t> voters;
  std::map<std::string, double> weaker;
  std::vector<std::string_view> without_points;
  for (const TriggeredRule& rule : verdict.rules) {
    if (rule.role == "points" && rule.weight == 0 && !all_rules) {
      without_points.emplace_back(rule.id);
    } else if (rule.role != "votes" || all_rules || ++voters[rule.label] <= kVotesOfSideShown) {
      text += rule_text(rule, all_rules);
    } else {
      weaker[rule.label] += rule.weight;
    }
  }
  if (!without_points.empty())
    text += printable(fmt::format("    with 0 points: {}; see --all", join(without_points, ", "))) +
            "\n";
  for (const auto& [label, votes] : weaker) {
    text += fmt::format("    … and {} weaker, which vote {:.2f} for {}; see --all\n",
                        voters[label] - kVotesOfSideShown, votes, printable(label));
  }
  return text;
}

Json rules_json(const GivenVerdict& verdict) {
  Json rules = Json::array();
  for (const TriggeredRule& rule : verdict.rules) {
    rules.push_back({{"id", rule.id},
                     {"file", rule.file},
                     {"role", rule.role},
                     {"label", rule.label.empty() ? Json() : Json(rule.label)},
                     {"weight", rule.weight},
                     {"when", rule.conditions},
                     {"description", rule.description},
                     {"matched", rule.matched}});
  }
  return rules;
}

Json recipient_json(const JournalEntry& entry, const GivenVerdict& verdict,
                    const std::string& path) {
  Json json = {{"address", bare_address(path)},
               {"policy", verdict.policy},
               {"label", verdict.label},
               {"action", verdict.action},
               {"points", verdict.points}};
  if (verdict.action_alone != verdict.action) json["alone"] = verdict.action_alone;
  if (const Release* release = entry.release_to(path))
    json["release"] = {{"time", release->time}, {"done", release->is_done}};
  if (&verdict != &entry.verdicts.front())
    json.update({{"note", verdict.note}, {"rules", rules_json(verdict)}});
  return json;
}

}  // namespace

std::string entry_text(const JournalEntry& entry, bool all_rules) {
  std::string text;
  const auto line = [&](std::string_view key, std::string_view value) {
    if (!value.empty()) text += fmt::format("  {}: {}\n", key, printable(value));
  };
  text = printable(fmt::format("{}  {}  {}{}", id_text(entry.id), local_time(entry.time()),
                               entry.action,
                               entry.is_held    ? ", waiting for release"
                               : entry.has_copy ? ", with a copy"
                                                : "")) +
         "\n";
  line("From",
       entry.from_name.empty() ? entry.from : fmt::format("{} <{}>", entry.from_name, entry.from));
  line("Subject", entry.subject);
  line("Message-ID", entry.message_id);
  line("Queue id", entry.queue_id);
  line("Client", fmt::format("{} [{}], HELO {}", entry.client_name, entry.client_ip,
                             entry.helo.empty() ? "-" : entry.helo));
  line("Login", entry.login);
  if (!entry.mail_from.empty()) line("Sender", "<" + bare_address(entry.mail_from) + ">");
  text += checks_text(entry.checks);
  line("Trouble", entry.trouble);
  for (const GivenVerdict& verdict : entry.verdicts) {
    for (const std::string& path : verdict.recipients)
      line("To", bare_address(path) + ": " + fate_text(entry, verdict, path));
    text += verdict_text(verdict, all_rules);
  }
  return text;
}

Json entry_json(const JournalEntry& entry) {
  const GivenVerdict& leading = entry.verdicts.front();
  Json recipients = Json::array();
  for (const GivenVerdict& verdict : entry.verdicts) {
    for (const std::string& path : verdict.recipients)
      recipients.push_back(recipient_json(entry, verdict, path));
  }
  return {{"id", id_text(entry.id)},
          {"time", entry.time()},
          {"from", entry.sender()},
          {"recipients", std::move(recipients)},
          {"subject", entry.subject},
          {"label", leading.label},
          {"action", entry.action},
          {"points", leading.points},
          {"rules", rules_json(leading)},
          {"note", leading.note},
          {"stage", leading.stage},
          {"from_name", entry.from_name},
          {"mail_from", bare_address(entry.mail_from)},
          {"message_id", entry.message_id},
          {"queue_id", entry.queue_id},
          {"client",
           {{"ip", entry.client_ip},
            {"name", entry.client_name},
            {"helo", entry.helo},
            {"login", entry.login}}},
          {"trouble", entry.trouble},
          {"dry_run", entry.dry_run},
          {"copy", entry.has_copy},
          {"held", entry.is_held},
          {"checks", checks_json(entry.checks)}};
}

}  // namespace riddle

#include <algorithm>
#include <cmath>

#include "base/clock.h"
#include "base/strings.h"
#include "console/pages/pages.h"
#include "console/views/job_view.h"
#include "console/views/message_rows.h"
#include "console/views/rule_rows.h"
#include "console/views/wording.h"
#include "rules/file/rule_writer.h"
#include "store/console/rule_texts.h"
#include "store/journal/format.h"

namespace riddle::web {
namespace {

std::vector<ListedRule> rules_with_hits(Visit& visit, View& view) {
  RuleHits hits;
  view["is_counting"] = !visit.site.read_tally(visit.settings, [&](const JournalTally& tally) {
    hits = tally.hits_since(std::time(nullptr) - JournalTally::kDays * kSecondsPerDay);
  });
  view["has_journal"] = visit.settings.journal.has_value();
  return list_rules(*visit.snapshot, hits);
}

bool has_words(const Rule& rule, std::span<const std::string_view> words) {
  if (words.empty()) return true;
  std::string text =
      fmt::format("{} {} {} {}", rule.id, rule.label, rule.description, to_sentence(rule.when));
  for (const Condition* condition : conditions_in(rule.when))
    text += " " + join(condition->typed, " ");
  text = search_key(text);
  return std::ranges::all_of(words, [&](std::string_view word) { return contains(text, word); });
}

void sort_rules(std::vector<ListedRule>& rules, const std::string& order) {
  const auto key = [&](const ListedRule& one) -> double {
    if (order == "hits") return static_cast<double>(one.hits);
    if (order == "weight") return std::abs(weight_of(one));
    return order == "accuracy" ? -one.rule->accuracy.value_or(2) : 0;
  };
  std::ranges::stable_sort(rules, std::greater(), key);
}

// As it was typed, if the console has it.
std::string text_of_rule(const Visit& visit, const ListedRule& listed) {
  const std::string typed =
      listed.source == "console"
          ? read_rule_text(ConsolePaths(visit.settings.state), listed.rule->id)
          : "";
  return typed.empty() ? as_rule_list(to_yaml({.rules = {*listed.rule}})) : typed;
}

View rule_details(Visit& visit, const ListedRule& listed) {
  const Rule& rule = *listed.rule;
  View view = rule_row(*visit.snapshot, listed, 0);
  view.update({{"description", view["words"] == rule.description ? "" : trim(rule.description)},
               {"place", fmt::format("{}, line {}", listed.set->path, rule.where.line)},
               {"text", verbatim(trim(text_of_rule(visit, listed)))},
               {"expires", rule.expires ? rule.expires->day : ""},
               {"counts", rule.covered && rule.correct
                              ? fmt::format("{} of {} when it was learned", grouped(*rule.correct),
                                            grouped(*rule.covered))
                              : ""},
               {"is_consoles", listed.source == "console"},
               {"is_learned", listed.source == "learned"},
               {"is_admins_file", listed.source == "file"},
               {"is_vetoed", visit.snapshot->is_vetoed(rule, *listed.set)},
               {"messages", View::array()}});
  if (listed.hits == 0 || !visit.settings.journal) return view;
  std::vector<EntryId> recent;
  visit.site.read_tally(visit.settings, [&](const JournalTally& tally) {
    recent = tally.recent_messages(listed.counted_as);
  });
  Database journal = visit.journal();
  view["messages"] = message_rows(journal, recent);
  return view;
}

std::string address_of_rule(const Visit& visit) {
  return "/rules/" + percent_encode(visit.path_values.front());
}

// The first with the id in the path.
const Rule* find_rule(const Visit& visit, bool only_learned) {
  for (const RuleSet& set : visit.snapshot->sets) {
    const auto rule = std::ranges::find(set.rules, visit.path_values.front(), &Rule::id);
    if (rule != set.rules.end() && (set.is_learned || !only_learned)) return &*rule;
  }
  return nullptr;
}

}  // namespace

Response rules_page(Visit& visit) {
  const Form& form = visit.form;
  const std::vector<Choice> orders{{"", "Order of use"},
                                   {"hits", "Most hits"},
                                   {"weight", "Strongest"},
                                   {"accuracy", "Least accurate"}};
  View view = {{"q", verbatim(form["q"])},
               {"source", verbatim(form["source"])},
               {"orders", options_of(orders, form["sort"])}};
  for (const auto& [value, text] : std::vector<Choice>{{"", "All"},
                                                       {"console", "Console"},
                                                       {"file", "Files"},
                                                       {"learned", "Learned"},
                                                       {"vetoed", "Vetoed"}}) {
    view["tabs"].push_back(
        {{"text", text},
         {"link", address("/rules", form.with("page", "").with("source", value))},
         {"is_chosen", form["source"] == value}});
  }
  std::vector<ListedRule> rules = rules_with_hits(visit, view);
  const std::string wanted = search_key(truncate(form["q"], 200));
  const std::vector<std::string_view> words = words_between(wanted, " ");
  std::erase_if(rules, [&](const ListedRule& one) {
    const bool is_of_source = form["source"] == kVetoed
                                  ? visit.snapshot->is_vetoed(*one.rule, *one.set)
                                  : form["source"].empty() || form["source"] == one.source;
    return !is_of_source || !has_words(*one.rule, words);
  });
  sort_rules(rules, form["sort"]);
  const Paging paging("/rules", form, rules.size());
  const std::size_t most = rules.empty() ? 0 : std::ranges::max(rules, {}, &ListedRule::hits).hits;
  for (const ListedRule& one : std::span(rules).subspan(paging.first, paging.count))
    view["rules"].push_back(rule_row(*visit.snapshot, one, most));
  // Retraining leaves out what is vetoed, and the veto stays.
  for (const std::string& id :
       form["source"] == kVetoed ? visit.snapshot->vetoes : std::vector<std::string>()) {
    const auto has_id = [&](const ListedRule& one) { return one.rule->id == id; };
    if (words.empty() && std::ranges::none_of(rules, has_id)) view["lasting_vetoes"].push_back(id);
  }
  view.update({{"paging", paging.view},
               {"has_rules", !rules.empty()},
               {"count", counted(rules.size(), "rule")},
               {"has_lasting_vetoes", view.contains("lasting_vetoes")}});
  return visit.page("rules", "Rules", view);
}

Response rule_page(Visit& visit) {
  const std::string& id = visit.path_values.front();
  View view = {{"id", id}, {"history", changes_to(visit, id)}, {"namesakes", View::array()}};
  for (const ListedRule& listed : rules_with_hits(visit, view)) {
    if (listed.rule->id == id) view["namesakes"].push_back(rule_details(visit, listed));
  }
  view["has_veto"] = std::ranges::count(visit.snapshot->vetoes, id) != 0;
  if (const auto job = visit.site.jobs.find(visit.form["job"]); job && job->command == "backtest")
    view["backtest"] = backtest_view(*job);
  return visit.page("rule", id, view,
                    view["namesakes"].empty() && view["has_veto"] == false ? 404 : 200);
}

Response measure_rule(Visit& visit) {
  const Rule* rule = find_rule(visit, false);
  if (rule == nullptr) fail("there is no such rule any more");
  const std::string side =
      rule->points ? std::string(*rule->points > 0 ? kSpam : kHam) : rule->label;
  const std::string job =
      visit.site.jobs.start({{"backtest", visit.session->account.name, {{{"label", side}}}},
                             {"--json", "--rule=" + rule->id},
                             "",
                             kTimeForTests});
  return redirect(address(address_of_rule(visit), {{{"job", job}}}));
}

Response veto_rule(Visit& visit) {
  const std::string& id = visit.path_values.front();
  const bool vetoes = visit.form["lift"].empty();
  const Rule* rule = find_rule(visit, true);
  if (vetoes && rule == nullptr)
    fail("only a learned rule can be vetoed, and {} is none", in_quotes(id));
  if (vetoes && std::ranges::count(visit.settings.retrain.pinned_rules, id) != 0)
    fail("{} is pinned in the settings; take it out of retrain.pinned_rules first", id);
  const std::string summary =
      fmt::format("{} the rule {}{}", vetoes ? "Vetoed" : "Lifted the veto on", id,
                  rule == nullptr ? "" : ": " + to_sentence(rule->when));
  const std::int64_t change = visit.changer().veto(summary, id, vetoes);
  visit.tell(change == 0 ? "That was so already." : summary, change);
  return visit.back();
}

}  // namespace riddle::web

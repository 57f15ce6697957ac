// The JSON that several commands print.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include "config/site/disposition.h"

namespace riddle {

using Json = nlohmann::ordered_json;

/// One line of ASCII, so that no character from mail can act on a terminal.
inline std::string json_line(const Json& value) {
  return value.dump(-1, ' ', true, Json::error_handler_t::replace) + "\n";
}

/// `recipient` is empty unless the message has a verdict for each.
inline Json verdict_json(const std::string& source, const Verdict& verdict, const Policy& policy,
                         const std::string& recipient) {
  Json scores = Json::object();
  for (const auto& [label, score] : verdict.scores) scores[std::string(label)] = score;
  Json json = {{"source", source},
               {"label", verdict.label},
               {"action", to_string(disposition_of(verdict, policy).action)},
               {"rules", verdict.reasons()},
               {"scores", std::move(scores)},
               {"points", verdict.points.total()}};
  if (!verdict.against.empty()) json["against"] = ids_of(verdict.against);
  if (!verdict.shadow.empty()) json["shadow"] = ids_of(verdict.shadow);
  if (!verdict.point_rules.empty()) json["point_rules"] = ids_of(verdict.point_rules);
  if (!verdict.undecided.empty()) json["regex_limit"] = ids_of(verdict.undecided);
  if (verdict.listed) json["list"] = place_of(*verdict.listed);
  if (!policy.name.empty()) json["policy"] = policy.name;
  if (!recipient.empty()) json["rcpt"] = recipient;
  return json;
}

}  // namespace riddle

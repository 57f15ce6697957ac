#include "store/fleet/fleet_store.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace riddle {
namespace {

// The first two are set and read together, in one command.
constexpr std::string_view kPublicationKey = "riddle:generation";
constexpr std::string_view kRulesKey = "riddle:rules";
constexpr std::string_view kNodesKey = "riddle:nodes";

NodeReport decode_node(const std::string& name, const std::string& text) {
  NodeReport node{.name = name};
  try {
    decode_record(text, "its report", [&](const Record& record) {
      node = {name,
              record.at("generation"),
              record.at("checksum"),
              record.at("started"),
              record.at("last_contact"),
              record.at("labels"),
              record.at("problem")};
    });
  } catch (const UnreadableRecord& error) {
    node.problem = error.what();
  }
  return node;
}

}  // namespace

std::uint64_t NodeReport::all_messages() const {
  std::uint64_t total = 0;
  for (const auto& [label, count] : messages) total += count;
  return total;
}

Record to_record(const NodeReport& node) {
  return {{"node", node.name},
          {"generation", node.publication},
          {"checksum", node.checksum},
          {"started", node.started},
          {"last_contact", node.last_contact},
          {"messages", node.all_messages()},
          {"labels", node.messages},
          {"problem", node.problem}};
}

Publication FleetStore::decode(const std::string& text) const {
  return text.empty() ? Publication{} : decode_publication(text, "the generation in " + url_);
}

Publication FleetStore::publication() {
  return decode(redis_.ask({"MGET", kPublicationKey}).at(0));
}

PublishedRules FleetStore::published_rules() {
  std::vector<std::string> texts = redis_.ask({"MGET", kPublicationKey, kRulesKey});
  return {decode(texts.at(0)), std::move(texts.at(1))};
}

void FleetStore::publish(const Publication& publication, const std::string& rules) {
  redis_.ask({"MSET", kPublicationKey, encode_record(to_record(publication)), kRulesKey, rules});
}

std::vector<NodeReport> FleetStore::nodes() {
  const std::vector<std::string> texts = redis_.ask({"HGETALL", kNodesKey});
  std::vector<NodeReport> found;
  for (std::size_t i = 0; i + 1 < texts.size(); i += 2) {
    found.push_back(decode_node(texts[i], texts[i + 1]));
  }
  std::ranges::sort(found, {}, &NodeReport::name);
  return found;
}

void FleetStore::report(const NodeReport& node) {
  redis_.ask({"HSET", kNodesKey, node.name, encode_record(to_record(node))});
}

bool FleetStore::forget(const std::string& name) {
  return redis_.ask({"HDEL", kNodesKey, name}).at(0) != "0";
}

}  // namespace riddle

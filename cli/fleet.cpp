#include <algorithm>

#include "base/clock.h"
#include "base/strings.h"
#include "cli/options/options.h"
#include "cli/output/json.h"
#include "cli/output/output.h"
#include "cli/output/publishing.h"
#include "store/fleet/fleet_store.h"

namespace riddle {
namespace {

// Nodes report every second.
constexpr std::time_t kSilentAfter = 10;

std::time_t silence_of(const NodeReport& node) {
  const std::time_t now = std::time(nullptr);
  return now - std::clamp<std::time_t>(node.last_contact, 0, now);
}

const char* state_of(const NodeReport& node, const Publication& publication) {
  if (silence_of(node) > kSilentAfter) return "silent";
  if (publication.number == 0) return "unknown";
  return node.publication == publication.number && node.checksum == publication.checksum ? "current"
                                                                                         : "behind";
}

std::vector<std::string> row_of(const NodeReport& node, const Publication& publication) {
  std::vector<std::string> labels;
  for (const auto& [label, count] : node.messages) {
    if (!label.empty()) labels.push_back(fmt::format("{} {}", count, printable(label)));
  }
  return {printable(node.name),
          node.publication == 0 ? "none" : std::to_string(node.publication),
          state_of(node, publication),
          node.last_contact == 0 ? "" : rough_duration(silence_of(node)) + " ago",
          std::to_string(node.all_messages()),
          join(labels, ", ")};
}

std::string nodes_text(const std::vector<NodeReport>& nodes, const Publication& publication) {
  if (nodes.empty()) return "No node has reported.\n";
  std::vector<std::vector<std::string>> rows{
      {"Node", "Generation", "State", "Last contact", "Messages", "By label"}};
  std::string problems;
  for (const NodeReport& node : nodes) {
    rows.push_back(row_of(node, publication));
    if (!node.problem.empty()) problems += printable(node.name + ": " + node.problem) + "\n";
  }
  return table(rows, 0b10010) + problems;
}

std::string publication_text(const Publication& publication) {
  if (publication.number == 0) return "Redis holds no generation that can be read.\n";
  return fmt::format("Generation {}, published {}: {}.\n", publication.number,
                     local_time(static_cast<std::time_t>(publication.published)),
                     count_of(publication.rules, "rule"));
}

class Fleet : public Command {
 public:
  void declare(Arguments& arguments) override {
    config_.declare(arguments);
    arguments.list({"--forget", "NODE", "Take a node that is gone off the list"}, gone_);
    arguments.flag("--json", "Print a line of JSON for each node", json_);
    arguments.examples(
        "  riddle fleet --config riddle.yaml\n\n"
        "Messages are counted from the start of each node's daemon.");
  }

  int run() override {
    const Settings settings = load_settings(config_.path());
    FleetStore store(require_fleet(settings, config_.path()));
    for (const std::string& name : gone_) {
      if (!store.forget(name)) fail("there is no node {}", in_quotes(name));
    }
    const std::vector<NodeReport> nodes = store.nodes();
    Publication publication;
    int status = kSuccess;
    try {
      publication = store.publication();
    } catch (const Error& error) {
      tell(error.what());
      status = kFailure;
    }
    if (!json_) {
      print(publication_text(publication) + nodes_text(nodes, publication));
      return status;
    }
    for (const NodeReport& node : nodes) {
      Json json = to_record(node);
      json["state"] = state_of(node, publication);
      print(json_line(json));
    }
    return status;
  }

 private:
  ConfigOption config_;
  std::vector<std::string> gone_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> make_fleet() { return std::make_unique<Fleet>(); }

}  // namespace riddle

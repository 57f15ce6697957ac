// What a fleet keeps in Redis. RedisError is about the connection, and UnreadableRecord about what
// Redis holds.
#pragma once

#include <cstdint>
#include <ctime>
#include <map>
#include <string>
#include <vector>

#include "base/hash.h"
#include "store/fleet/publication.h"
#include "store/fleet/redis.h"

namespace riddle {

struct PublishedRules {
  Publication publication;
  std::string rules;

  bool is_whole() const { return checksum_of(rules) == publication.checksum; }
};

using MessageCounts = std::map<std::string, std::uint64_t>;

/// What a node says of itself.
struct NodeReport {
  std::string name;
  /// The number of the rules that it runs; 0 if they are not the fleet's.
  std::uint64_t publication = 0;
  std::string checksum;
  std::time_t started = 0;
  std::time_t last_contact = 0;
  /// By label, since it started.
  MessageCounts messages;
  std::string problem;

  std::uint64_t all_messages() const;
};

Record to_record(const NodeReport& node);

class FleetStore {
 public:
  explicit FleetStore(const FleetSettings& fleet) : url_(fleet.redis.url), redis_(fleet) {}

  /// None if nothing is published.
  Publication publication();
  PublishedRules published_rules();
  void publish(const Publication& publication, const std::string& rules);

  /// By name. One whose report cannot be read has only a name and a problem.
  std::vector<NodeReport> nodes();
  void report(const NodeReport& node);
  /// False if there is no such node.
  bool forget(const std::string& name);

 private:
  Publication decode(const std::string& text) const;

  std::string url_;
  Redis redis_;
};

}  // namespace riddle

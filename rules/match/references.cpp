#include "rules/match/references.h"

#include <algorithm>
#include <optional>

#include "base/hash.h"
#include "base/strings.h"

namespace riddle {
namespace {

// Returns how many parts the expression has.
std::size_t collect_references(const Expression& expression,
                               std::vector<const Expression*>& found) {
  if (expression.kind == Expression::Kind::reference) found.push_back(&expression);
  std::size_t parts = 1;
  for (const Expression& child : expression.children) parts += collect_references(child, found);
  return parts;
}

class Resolver {
 public:
  Resolver(std::span<const RuleSet> sets, std::span<const FileOrder> orders)
      : sets_(sets), orders_(orders) {}

  References resolve() {
    for (std::size_t set = 0; set < sets_.size(); ++set) {
      for (const Rule& rule : sets_[set].rules) measure({set, &rule});
    }
    diagnostics_.throw_if_errors();
    return std::move(references_);
  }

 private:
  struct Place {
    std::size_t set;
    const Rule* rule;

    bool operator==(const Place&) const = default;
  };

  /// Of a rule with its references written out.
  struct Size {
    std::size_t parts = 0;
    std::size_t chain = 1;
  };

  Size measure(Place place) {
    if (const auto known = sizes_.find(place.rule); known != sizes_.end()) return known->second;
    std::vector<const Expression*> references;
    Size size{collect_references(place.rule->when, references)};
    if (references.empty()) return size;
    chain_.push_back(place);
    for (const Expression* reference : references) {
      // One fault is enough; a file past a limit could have a million.
      if (is_past_limit_) break;
      if (const auto target = find(place.set, *reference)) follow(*reference, *target, size);
    }
    chain_.pop_back();
    return sizes_[place.rule] = size;
  }

  void follow(const Expression& reference, Place target, Size& size) {
    const std::size_t set = chain_.back().set;
    if (const auto start = std::ranges::find(chain_, target); start != chain_.end()) {
      std::string circle;
      for (auto at = start; at != chain_.end(); ++at) circle += at->rule->id + " -> ";
      refuse(
          set, reference,
          fmt::format("these references form a cycle: {}{}; remove one", circle, reference.rule));
      return;
    }
    references_[&reference] = target.rule;
    const Size below =
        chain_.size() < kMaxChainOfRules ? measure(target) : Size{0, kMaxChainOfRules};
    if (is_past_limit_) return;
    size = {size.parts + below.parts, std::max(size.chain, below.chain + 1)};
    parts_added_ += below.parts;
    is_past_limit_ = size.chain > kMaxChainOfRules || size.parts > kMaxPartsOfRule ||
                     parts_added_ > kMaxPartsAdded;
    if (!is_past_limit_) return;
    refuse(set, reference,
           fmt::format("written out, the references are past the limit of {} rules deep, {} "
                       "conditions in a rule, or {} in all; use fewer",
                       kMaxChainOfRules, kMaxPartsOfRule, kMaxPartsAdded));
  }

  std::optional<Place> find(std::size_t set, const Expression& reference) {
    const std::vector<Place>& places = places_of(reference.rule);
    const auto own = std::ranges::find(places, set, &Place::set);
    if (own != places.end()) return *own;

    std::optional<Place> found;
    for (const FileOrder& order : orders_) {
      const auto is_used = [&](std::size_t one) { return std::ranges::count(order, one) != 0; };
      if (!is_used(set)) continue;
      const auto count = std::ranges::count_if(places, is_used, &Place::set);
      if (count == 0) return refuse(set, reference, why_unknown(set, reference.rule, places));
      const Place here = *std::ranges::find_if(places, is_used, &Place::set);
      if (count > 1 || found.value_or(here) != here) {
        return refuse(
            set, reference,
            fmt::format("several files have a rule \"{}\"; rename all but one", reference.rule));
      }
      found = here;
    }
    if (!found || !sets_[found->set].is_learned) return found;
    return refuse(set, reference,
                  fmt::format("\"{}\" is a learned rule, which the next retraining may drop; copy "
                              "it here, with another id and \"points: 0\"",
                              reference.rule));
  }

  const std::vector<Place>& places_of(const std::string& id) {
    if (places_.empty()) {
      for (std::size_t set = 0; set < sets_.size(); ++set) {
        for (const Rule& rule : sets_[set].rules) places_[rule.id].push_back({set, &rule});
      }
    }
    return places_[id];
  }

  std::string why_unknown(std::size_t set, const std::string& id,
                          std::span<const Place> places) const {
    if (!places.empty()) {
      return fmt::format("the rule \"{}\" is in {}; name that file wherever this one is named", id,
                         sets_[places.front().set].path);
    }
    constexpr std::size_t kMaxSuggestions = 20;
    std::vector<std::string_view> ids;
    if (diagnostics_.errors() < kMaxSuggestions) {
      for (const Rule& rule : sets_[set].rules) ids.emplace_back(rule.id);
    }
    return fmt::format(
        "unknown rule \"{}\"{}", id,
        closest(id, ids).empty() ? "; add it, or name its file beside this one" : suggest(id, ids));
  }

  std::nullopt_t refuse(std::size_t set, const Expression& reference, std::string cause) {
    diagnostics_.error(sets_[set].path, reference.where, std::move(cause));
    return std::nullopt;
  }

  std::span<const RuleSet> sets_;
  std::span<const FileOrder> orders_;
  StringMap<std::vector<Place>> places_;
  /// The rules that are being measured, each named by the one before.
  std::vector<Place> chain_;
  std::unordered_map<const Rule*, Size> sizes_;
  std::size_t parts_added_ = 0;
  bool is_past_limit_ = false;
  References references_;
  Diagnostics diagnostics_;
};

}  // namespace

References resolve_references(std::span<const RuleSet> sets, std::span<const FileOrder> orders) {
  return Resolver(sets, orders).resolve();
}

}  // namespace riddle

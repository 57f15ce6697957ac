#include "learner/trees/chaid.h"

#include <algorithm>
#include <cmath>

#include "learner/trees/splits.h"

namespace riddle {
namespace {

constexpr std::size_t kDeciles = 10;

struct Group {
  std::vector<std::size_t> bins;
  Counts counts;
};

struct RatedGroups {
  AttributeId attribute;
  std::vector<Group> groups;
  double adjusted_log_p;
};

double log_p_between(CountsView a, CountsView b) { return chi_square_log_p(std::array{a, b}); }

std::vector<Group> first_groups(const Histogram& histogram, Scale scale) {
  const bool in_deciles = scale == Scale::numeric && histogram.size() > kDeciles;
  const double decile = sum(histogram.known) / kDeciles;
  std::vector<Group> groups;
  double passed = 0;
  double group_ends_at = 0;
  for (std::size_t bin = 0; bin < histogram.size(); ++bin) {
    if (!in_deciles || passed >= group_ends_at - kTie) {
      groups.push_back({{}, Counts(histogram.known.size())});
      group_ends_at = (std::floor(passed / decile + kTie) + 1) * decile;
    }
    groups.back().bins.push_back(bin);
    add_to(groups.back().counts, histogram.bin(bin));
    passed += sum(histogram.bin(bin));
  }
  return groups;
}

// Merges the least different pair if it does not differ; else a group that is too small.
bool merge_once(std::vector<Group>& groups, bool any_pair, const Parameters& parameters) {
  std::pair<std::size_t, std::size_t> chosen;
  std::optional<std::pair<bool, double>> best;
  for (std::size_t a = 0; a + 1 < groups.size(); ++a) {
    for (std::size_t b = a + 1; b < (any_pair ? groups.size() : a + 2); ++b) {
      const double log_p = log_p_between(groups[a].counts, groups[b].counts);
      const bool alike = log_p > std::log(parameters.significance);
      const double smaller = std::min(sum(groups[a].counts), sum(groups[b].counts));
      if ((alike || smaller < parameters.min_leaf) && std::pair(alike, log_p) > best) {
        best = {alike, log_p};
        chosen = {a, b};
      }
    }
  }
  if (!best) return false;
  Group& kept = groups[chosen.first];
  const Group& absorbed = groups[chosen.second];
  kept.bins.insert(kept.bins.end(), absorbed.bins.begin(), absorbed.bins.end());
  add_to(kept.counts, absorbed.counts);
  groups.erase(groups.begin() + static_cast<std::ptrdiff_t>(chosen.second));
  return true;
}

std::optional<RatedGroups> rate(const Histogram& histogram, Scale scale,
                                const Parameters& parameters) {
  std::vector<Group> groups = first_groups(histogram, scale);
  const std::size_t before = groups.size();
  while (merge_once(groups, scale == Scale::nominal, parameters)) {
  }
  if (groups.size() < 2) return std::nullopt;
  std::vector<CountsView> table;
  for (const Group& group : groups) table.emplace_back(group.counts);
  const double log_multiplier =
      scale == Scale::nominal
          ? log_partitions(before, groups.size())
          : log_choose(static_cast<double>(before - 1), static_cast<double>(groups.size() - 1));
  const double adjusted = chi_square_log_p(table) + log_multiplier;
  return RatedGroups{histogram.attribute, std::move(groups), adjusted};
}

Split split_into(const Dataset& data, const Histogram& histogram,
                 const std::vector<Group>& groups) {
  Grouping grouping{.attribute = histogram.attribute,
                    .last_left = std::ranges::max(groups[0].bins)};
  const Attribute& attribute = data.attributes()[histogram.attribute];
  if (attribute.scale != Scale::nominal) {
    Split split = split_of(data, histogram, grouping, false);
    for (std::size_t i = 1; i + 1 < groups.size(); ++i) {
      const double threshold = threshold_after(data, histogram, std::ranges::max(groups[i].bins));
      split.tests.back().relation = Test::Relation::between;
      split.tests.back().upper = threshold;
      split.tests.push_back({histogram.attribute, Test::Relation::above, threshold});
    }
    return split;
  }
  grouping.branches.resize(histogram.size());
  for (std::size_t i = 0; i < groups.size(); ++i) {
    for (const std::size_t bin : groups[i].bins) grouping.branches[bin] = i;
  }
  return split_of(data, histogram, grouping, false);
}

}  // namespace

std::optional<Split> choose_by_chi_square(Counter& counter, const Parameters& parameters) {
  const Dataset& data = counter.data();
  std::optional<RatedGroups> best;
  counter.for_each_histogram([&](const Histogram& histogram) {
    auto found = rate(histogram, data.attributes()[histogram.attribute].scale, parameters);
    if (found && (!best || found->adjusted_log_p < best->adjusted_log_p - kTie))
      best = std::move(found);
  });
  if (!best || best->adjusted_log_p > std::log(parameters.significance)) return std::nullopt;

  const Histogram& histogram = counter.histogram(best->attribute);
  Split split = split_into(data, histogram, best->groups);
  split.score = best->adjusted_log_p;
  const auto nearest = std::ranges::max_element(best->groups, {}, [&](const Group& group) {
    return std::pair(log_p_between(group.counts, histogram.missing), sum(group.counts));
  });
  for (std::size_t i = 0; i < split.tests.size(); ++i) {
    split.tests[i].if_missing = &best->groups[i] == &*nearest;
  }
  return split;
}

}  // namespace riddle

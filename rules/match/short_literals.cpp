#include "rules/match/short_literals.h"

#include <bit>

namespace riddle {

bool ShortLiterals::add(std::string_view literal, ConditionId condition) {
  if (literal.empty() || conditions_.size() + literal.size() > 64) return false;
  firsts_ |= std::uint64_t{1} << conditions_.size();
  for (const char c : literal) {
    places_of_byte_[static_cast<unsigned char>(c)] |= std::uint64_t{1} << conditions_.size();
    conditions_.push_back(condition);
  }
  lasts_ |= std::uint64_t{1} << (conditions_.size() - 1);
  return true;
}

void ShortLiterals::match(std::string_view piece, Progress& progress, Hits& hits) const {
  std::uint64_t now = progress;
  std::uint64_t ever = 0;
  for (const char c : piece) {
    now = (now << 1 | firsts_) & places_of_byte_[static_cast<unsigned char>(c)];
    ever |= now;
  }
  progress = now;
  for (ever &= lasts_; ever != 0; ever &= ever - 1) {
    hits.push_back(conditions_[std::countr_zero(ever)]);
  }
}

}  // namespace riddle

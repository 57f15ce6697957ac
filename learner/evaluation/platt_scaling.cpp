#include "learner/evaluation/platt_scaling.h"

#include <algorithm>
#include <cmath>

namespace riddle {
namespace {

constexpr int kIterations = 40;

// The Gaussian prior on the slope. Few messages lie where the labels meet, and misfiled ones hide
// how fast the ham thins out beyond. Ridge regression gives scores that are somewhat too timid.
constexpr double kUsualSlope = 1.7;
constexpr double kSlopePrecision = 300;
// Only keeps the offset finite.
constexpr double kOffsetPrecision = 0.01;

// In messages: the noise never quite dies out, so that one stray message can still be told.
constexpr double kLeastMisfiled = 0.1;

// A Newton step of logistic regression, on targets between 0 and 1.
class NewtonStep {
 public:
  explicit NewtonStep(const PlattScaling& from)
      : by_slope_(kSlopePrecision * (kUsualSlope - from.slope)),
        by_offset_(-kOffsetPrecision * from.offset) {}

  void add(double score, double chance, double target) {
    const double variance = chance * (1 - chance);
    by_slope_ += (target - chance) * score;
    by_offset_ += target - chance;
    slope_slope_ += variance * score * score;
    slope_offset_ += variance * score;
    offset_offset_ += variance;
  }

  void apply_to(PlattScaling& fit) const {
    const double determinant = slope_slope_ * offset_offset_ - slope_offset_ * slope_offset_;
    const double slope = (offset_offset_ * by_slope_ - slope_offset_ * by_offset_) / determinant;
    const double offset = (slope_slope_ * by_offset_ - slope_offset_ * by_slope_) / determinant;
    // Far from the optimum a whole step overshoots.
    const double damping = 1 / std::max({1.0, 2 * std::abs(slope), std::abs(offset)});
    fit.slope += damping * slope;
    fit.offset += damping * offset;
  }

 private:
  double by_slope_;
  double by_offset_;
  double slope_slope_ = kSlopePrecision;
  double slope_offset_ = 0;
  double offset_offset_ = kOffsetPrecision;
};

}  // namespace

double PlattScaling::chance_of_spam(double score) const {
  constexpr double kSurest = 30;
  return 1 / (1 + std::exp(-std::clamp(slope * score + offset, -kSurest, kSurest)));
}

double PlattScaling::chance_of_misfiling(double score, bool filed_as_spam) const {
  const double spam = chance_of_spam(score);
  const double wrongly = filed_as_spam ? (1 - spam) * ham_filed_as_spam : spam * spam_filed_as_ham;
  const double rightly =
      filed_as_spam ? spam * (1 - spam_filed_as_ham) : (1 - spam) * (1 - ham_filed_as_spam);
  return wrongly / (wrongly + rightly);
}

PlattScaling fit_platt_scaling(std::span<const double> ham, std::span<const double> spam) {
  PlattScaling fit{kUsualSlope, 0, 0.01, 0.001};
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    NewtonStep step(fit);
    const auto count_misfiled = [&](std::span<const double> scores, bool filed_as_spam) {
      double count = 0;
      for (const double score : scores) {
        const double misfiled = fit.chance_of_misfiling(score, filed_as_spam);
        step.add(score, fit.chance_of_spam(score), filed_as_spam ? 1 - misfiled : misfiled);
        count += misfiled;
      }
      return std::max(count, kLeastMisfiled);
    };
    const double stray_spam = count_misfiled(ham, false);
    const double stray_ham = count_misfiled(spam, true);
    step.apply_to(fit);
    const auto share = [](double stray, double rest) {
      return stray / (stray + std::max(rest, 1.0));
    };
    fit.spam_filed_as_ham = share(stray_spam, static_cast<double>(spam.size()) - stray_ham);
    fit.ham_filed_as_spam = share(stray_ham, static_cast<double>(ham.size()) - stray_spam);
  }
  return fit;
}

}  // namespace riddle

#include "worker/solver/particles/census.h"

#include <tbb/parallel_sort.h>

#include <map>
#include <numeric>

namespace cumulo {
namespace {

// There is at least one.
v1::ResidenceTime DescribeAges(std::vector<double> ages) {
  tbb::parallel_sort(ages);
  const auto count = static_cast<double>(ages.size());
  const double mean = std::accumulate(ages.begin(), ages.end(), 0.) / count;
  double squares = 0;
  for (const double age : ages) squares += (age - mean) * (age - mean);
  const auto percentile = [&](size_t percent) { return ages[(percent * ages.size() - 1) / 100]; };
  v1::ResidenceTime time;
  time.set_mean(mean);
  time.set_rms(std::sqrt(squares / count));
  time.set_min(ages.front());
  time.set_percentile_10(percentile(10));
  time.set_median(percentile(50));
  time.set_percentile_90(percentile(90));
  time.set_max(ages.back());
  return time;
}

}  // namespace

v1::ParticleSummary SummarizeCensus(const Census& census, const std::vector<Surface>& surfaces) {
  v1::ParticleSummary summary;
  summary.set_released(std::ssize(census));
  summary.set_inside(std::ranges::count(census, Fate::kInside, &ParticleRecord::fate));
  summary.set_deposited(std::ranges::count(census, Fate::kDeposited, &ParticleRecord::fate));
  summary.set_gone(std::ranges::count(census, Fate::kGone, &ParticleRecord::fate));
  std::vector<double> all;
  std::map<std::pair<Fate, int>, std::vector<double>> by_end;
  for (const ParticleRecord& particle : census) {
    if (particle.fate == Fate::kInside) continue;
    all.push_back(particle.age);
    by_end[{particle.fate, particle.patch}].push_back(particle.age);
  }
  if (!all.empty()) *summary.mutable_residence_time() = DescribeAges(std::move(all));
  for (auto& [key, ages] : by_end) {
    auto& ends = key.first == Fate::kGone ? *summary.mutable_gone_through()
                                          : *summary.mutable_deposited_on();
    v1::ParticleEnd& end = ends[surfaces[key.second].name];
    end.set_count(std::ssize(ages));
    *end.mutable_residence_time() = DescribeAges(std::move(ages));
  }
  return summary;
}

}  // namespace cumulo

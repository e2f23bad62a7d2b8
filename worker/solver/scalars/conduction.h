#pragma once

#include <map>
#include <span>

#include "worker/kernels/buffer.h"
#include "worker/kernels/scalar/exchange.h"
#include "worker/solver/scalars/totals.h"

namespace cumulo {

// The heat in the solids, on a device. Its steps are those of the coarsest level.
class Conduction {
 public:
  Conduction(Device& device, const ConductionTables& tables);

  // Gives them their values of step 0.
  void Start();
  // Launches a step, once all levels have taken their heat for it.
  void Step(int64_t step) const;
  // Launches what adds up the values at a step, by block.
  void Monitor(int64_t step, ValueTotals* totals) const;
  // By node.
  std::vector<double> Download(int64_t step) const;

  // Lets a kernel take heat from them.
  void Lend(ExchangeAtSurfaces& exchange) const;
  void ListMemories(std::map<std::string, std::span<std::byte>>& memories) const;

 private:
  int64_t size() const { return static_cast<int64_t>(rates_.size()); }
  double* ValuesAt(int64_t step) const { return values_.data() + step % 2 * size(); }

  Device& device_;
  const ConductionTables& tables_;
  Buffer<SolidNode> nodes_;
  Buffer<SolidBond> bonds_;
  Buffer<double> values_;
  Buffer<double> rates_;
  Buffer<Total> losses_;
};

}  // namespace cumulo

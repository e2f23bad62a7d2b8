#include "worker/solver/scalars/conduction.h"

#include "worker/kernels/kernel.h"

namespace cumulo {

Conduction::Conduction(Device& device, const ConductionTables& tables)
    : device_(device),
      tables_(tables),
      nodes_(device, tables.nodes),
      bonds_(device, tables.bonds),
      values_(device, 2 * tables.start.size()),
      rates_(device, tables.start.size()),
      losses_(device, tables.start.size()) {}

void Conduction::Start() { values_.Upload(tables_.start); }

void Conduction::Step(int64_t step) const {
  if (size() == 0) return;
  device_.Launch(
      Conduct{.items = size(),
              .bytes = static_cast<int64_t>(nodes_.bytes() + bonds_.bytes() + 3 * values_.bytes()),
              .nodes = nodes_.data(),
              .bonds = bonds_.data(),
              .values = ValuesAt(step),
              .next_values = ValuesAt(step + 1),
              .rates = rates_.data(),
              .losses = losses_.data()});
}

void Conduction::Monitor(int64_t step, ValueTotals* totals) const {
  for (const SolidGrid::Block& block : tables_.grid.blocks()) {
    const int64_t count = block.end - block.first;
    device_.Launch(SumSolid{.items = count,
                            .bytes = count * int64_t{sizeof(SolidNode) + sizeof(double)},
                            .nodes = nodes_.data() + block.first,
                            .values = ValuesAt(step) + block.first,
                            .units = ScalarTotals::UnitsFor(block.volume),
                            .totals = totals++});
  }
}

std::vector<double> Conduction::Download(int64_t step) const {
  std::vector<double> values(size());
  if (size() > 0) device_.Download(values.data(), ValuesAt(step), rates_.bytes());
  return values;
}

void Conduction::Lend(ExchangeAtSurfaces& exchange) const {
  exchange.solid_values = values_.data();
  exchange.solid_nodes = size();
  exchange.solid_losses = losses_.data();
}

void Conduction::ListMemories(std::map<std::string, std::span<std::byte>>& memories) const {
  memories["solids"] = values_.memory();
  memories["solid rates"] = rates_.memory();
}

}  // namespace cumulo

#pragma once

#include <absl/functional/function_ref.h>

#include <memory>
#include <vector>

#include "cumulo/v1/sample.pb.h"
#include "worker/kernels/measure/monitors.h"
#include "worker/solver/level.h"

namespace cumulo {

// A sample, with what the solver itself wants to know of it.
struct Reading {
  v1::Sample sample;
  // In lattice units. It is not sound if the flow has diverged, and then nothing else is of use.
  float top_speed_squared;
  Int3 fastest_cell;
  // The excess density that counts as no pressure.
  double mean_density;
};

// Collects a batch of samples in device memory, and brings them back in one copy.
class Sampler {
 public:
  Sampler(Device& device, const Setup& setup, Level& level);

  int capacity() const { return capacity_; }
  int size() const { return static_cast<int>(rows_.size()); }

  // Launches `steps` steps, over which the forces are averaged, and samples the flow after them.
  void Measure(int steps, absl::FunctionRef<void()> after_each_step);
  // Starts the copy of the samples so far.
  void Send();
  // Waits for the copy, and leaves the sampler empty.
  std::vector<Reading> Receive();

 private:
  struct Row {
    int64_t step;
    int measured_steps;
  };

  void AddToSections(std::byte* row);
  Reading Read(const Row& row, const std::byte* bytes) const;
  void ReadPatch(int patch, const PatchTotals& totals, int steps, Reading& reading) const;
  void ReadSections(const SectionTotals* totals, int steps, Reading& reading) const;

  Device& device_;
  const Setup& setup_;
  Level& level_;
  Buffer<int> first_probe_cell_;
  Buffer<WeightedCell> probe_cells_;
  Buffer<int> section_of_tile_;
  Buffer<SectionCell> section_cells_;
  // A row is the MonitorTotals, the PatchTotals, the SectionTotals, the ForcingTotals and the
  // probes' flows.
  size_t sections_offset_;
  size_t forcing_offset_;
  size_t probes_offset_;
  size_t row_bytes_;
  int capacity_;
  Buffer<std::byte> memory_;
  std::unique_ptr<Device::Readback> readback_;
  std::vector<Row> rows_;
};

}  // namespace cumulo

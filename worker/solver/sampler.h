#pragma once

#include <absl/functional/function_ref.h>

#include <memory>
#include <vector>

#include "cumulo/v1/sample.pb.h"
#include "worker/kernels/measure/monitors.h"
#include "worker/solver/nest.h"

namespace cumulo {

// A sample, with what the solver itself wants to know of it.
struct Reading {
  v1::Sample sample;
  // In lattice units. It is not sound if the flow has diverged, and then nothing else is of use.
  float top_speed_squared;
  Vec3 fastest_point;
  // The excess density that counts as no pressure.
  double mean_density;
};

// Collects a batch of samples in device memory, and brings them back in one copy.
class Sampler {
 public:
  Sampler(Device& device, const Setup& setup, Nest& nest);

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

  // A level's gauges.
  struct Tables {
    Buffer<int> first_probe_cell;
    Buffer<WeightedCell> probe_cells;
    Buffer<int> section_of_tile;
    Buffer<SectionCell> section_cells;
  };

  // A level's part of a row.
  struct Part {
    MonitorTotals* monitors;
    PatchTotals* patches;
    SectionTotals* sections;
    ForcingTotals forcing;
    ScalarTotals scalars;
    Flow<float>* probes;
  };

  // PatchTotals over all levels, for a step.
  using PatchMeans = std::array<double, PatchTotals::kQuantities>;

  std::vector<Part> PartsAt(const std::byte* row) const;
  void AddToSections(const Level& level, const Part& part);
  void SampleProbes(const Level& level, const Part& part);
  void MonitorScalars(const Level& level, const Part& part);
  Reading Read(const Row& row, const std::vector<Part>& parts) const;
  void ReadMonitors(const std::vector<Part>& parts, Reading& reading) const;
  void ReadPatches(const std::vector<Part>& parts, int steps, Reading& reading) const;
  void ReadPatch(int patch, const PatchMeans& means, Reading& reading) const;
  void ReadSections(const std::vector<Part>& parts, int steps, Reading& reading) const;

  Device& device_;
  const Setup& setup_;
  Nest& nest_;
  std::vector<Tables> tables_;
  // In a Part's bytes.
  size_t sections_offset_;
  size_t forcing_offset_;
  size_t scalars_offset_;
  size_t probes_offset_;
  size_t part_bytes_;
  size_t row_bytes_;
  int capacity_;
  Buffer<std::byte> memory_;
  std::unique_ptr<Device::Readback> readback_;
  std::vector<Row> rows_;
};

}  // namespace cumulo

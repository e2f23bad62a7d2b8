#pragma once

#include <algorithm>
#include <array>
#include <string>

#include "worker/kernels/buffer.h"
#include "worker/kernels/measure/means.h"
#include "worker/output/host_array.h"
#include "worker/solver/checkpoint.pb.h"
#include "worker/solver/checkpoint_file.h"
#include "worker/solver/instruments/batch_means.h"

namespace cumulo {

// The means and covariances of the flow in a list of cells, in lattice units.
//
// The device takes blocks of samples that are short enough for FP32. The host adds each whole block
// to sums in FP64, which take none of the device's memory, and none at all in a short run.
class RunningMeans {
 public:
  // As MeanWords orders them, with covariances for the products.
  using Means = std::array<double, MeanWords{true, true}.count()>;

  // `cells` are whole tiles, and outlive it.
  RunningMeans(Device& device, const Buffer<CellId>& cells, MeanWords words);

  // Forgets all samples. Unless `batch_samples` is 0, it will keep batches of about that many.
  void Restart(int64_t batch_samples = 0);
  // It waits for the device once in a block.
  void Add(const StateView& state, const BodyForce& force, const StateView& scalar = {});

  MeanWords words() const { return words_; }
  int64_t samples() const { return counts_.samples(); }
  int64_t batch_samples() const { return counts_.batch_samples(); }
  // The whole ones.
  int64_t batches() const { return batch_samples() == 0 ? 0 : samples() / batch_samples(); }

  // The block under way, which Of needs.
  HostArray<float> Download() const;
  Means Of(int64_t cell, std::span<const float> block) const;
  bool HasBatches() const { return batches() >= BatchMeans::kFewest; }
  // Of the density, a velocity component or the speed, once there is a whole batch.
  const BatchMeans& BatchesOf(int64_t cell, int word) const {
    return batches_[PlaceOfBatches(cell, word)];
  }

  void Save(const std::string& name, CheckpointWriter& writer) const;
  absl::Status Load(const std::string& name, const CheckpointReader& reader);

 private:
  // The products have none.
  size_t PlaceOfBatches(size_t cell, int word) const {
    return cell * (words_.count() - words_.product_count()) +
           std::min(word, words_.first_product());
  }
  bool IsMean(int word) const {
    return word < words_.first_product() || word == words_.speed_word();
  }
  // Adds `weight` times the product of their factors to the products.
  void AddProducts(double weight, Means& means) const;
  // Of the values and of their plain products, in a block of `samples`.
  Means SumsOf(int64_t cell, std::span<const float> block, int64_t samples) const;
  void AllocateSums();
  void EndBlock();

  Device& device_;
  const Buffer<CellId>& cells_;
  MeanWords words_;
  checkpoint::Means counts_;
  Buffer<float> block_;
  // By cell, then by word.
  HostArray<double> sums_;
  HostArray<BatchMeans> batches_;
};

}  // namespace cumulo

#include "worker/solver/instruments/running_means.h"

#include <tbb/parallel_for.h>

#include "worker/kernels/kernel.h"
#include "worker/solver/instruments/saved_arrays.h"

namespace cumulo {
namespace {

// An FP32 mean stops following samples that are closer to it than this many half units in its last
// place: 6e-5 of it at worst.
constexpr int64_t kMostBlockSamples = 1024;

}  // namespace

void RunningMeans::AddProducts(double weight, Means& means) const {
  for (int i = 0; i < words_.product_count(); ++i) {
    means[words_.first_product() + i] +=
        weight * means[words_.FirstFactor(i)] * means[words_.SecondFactor(i)];
  }
}

RunningMeans::RunningMeans(Device& device, const Buffer<CellId>& cells, MeanWords words)
    : device_(device), cells_(cells), words_(words), block_(device, cells.size() * words.count()) {
  counts_.set_block_samples(kMostBlockSamples);
}

void RunningMeans::Restart(int64_t batch_samples) {
  const int64_t blocks = (batch_samples + kMostBlockSamples - 1) / kMostBlockSamples;
  counts_.set_samples(0);
  counts_.set_block_samples(blocks == 0 ? kMostBlockSamples : batch_samples / blocks);
  counts_.set_batch_samples(blocks * counts_.block_samples());
  device_.Clear(block_.data(), block_.bytes());
  sums_ = {};
  batches_ = {};
}

void RunningMeans::Add(const StateView& state, const BodyForce& force, const StateView& scalar) {
  const int64_t in_block = samples() % counts_.block_samples() + 1;
  const size_t read_bytes = cells_.size() * (sizeof(CellId) + sizeof(Flow<float>));
  device_.Launch(AddToMeans{.items = static_cast<int64_t>(cells_.size()) / kListTile,
                            .bytes = static_cast<int64_t>(read_bytes + 2 * block_.bytes()),
                            .state = state,
                            .force = force,
                            .scalar = scalar,
                            .cells = cells_.data(),
                            .words = words_,
                            .share = 1 / static_cast<float>(in_block),
                            .means = block_.data()});
  counts_.set_samples(samples() + 1);
  if (in_block == counts_.block_samples()) EndBlock();
}

HostArray<float> RunningMeans::Download() const { return CopyOf(block_); }

RunningMeans::Means RunningMeans::Of(int64_t cell, std::span<const float> block) const {
  Means means = SumsOf(cell, block, samples() % counts_.block_samples());
  for (int word = 0; word < words_.count(); ++word) {
    if (!sums_.empty()) means[word] += sums_[cell * words_.count() + word];
    means[word] /= static_cast<double>(samples());
  }
  AddProducts(-1, means);
  for (int i = 0; i < std::min(3, words_.product_count()); ++i) {
    means[words_.first_product() + i] = std::max(means[words_.first_product() + i], 0.);
  }
  return means;
}

RunningMeans::Means RunningMeans::SumsOf(int64_t cell, std::span<const float> block,
                                         int64_t samples) const {
  Means sums = {};
  if (samples == 0) return sums;
  const auto count = static_cast<double>(samples);
  for (int word = 0; word < words_.count(); ++word) {
    sums[word] =
        (IsMean(word) ? count : 1) * block[PlaceInTiles(cell, words_.count()) + word * kListTile];
  }
  AddProducts(1 / count, sums);
  return sums;
}

void RunningMeans::AllocateSums() {
  if (samples() < counts_.block_samples() || !sums_.empty()) return;
  sums_ = HostArray<double>(block_.size());
  if (batch_samples() > 0) batches_ = HostArray<BatchMeans>(PlaceOfBatches(cells_.size(), 0));
}

void RunningMeans::EndBlock() {
  const HostArray<float> block = Download();
  device_.Clear(block_.data(), block_.bytes());
  AllocateSums();
  const bool ends_batch = batch_samples() > 0 && samples() % batch_samples() == 0;
  const int64_t batch = batches() - 1;
  tbb::parallel_for(size_t{0}, cells_.size(), [&](size_t cell) {
    const Means more = SumsOf(static_cast<int64_t>(cell), block, counts_.block_samples());
    double* sums = &sums_[cell * words_.count()];
    for (int word = 0; word < words_.count(); ++word) sums[word] += more[word];
    for (int word = 0; ends_batch && word < words_.count(); ++word) {
      if (!IsMean(word)) continue;
      batches_[PlaceOfBatches(cell, word)].Add(batch,
                                               sums[word] / static_cast<double>(batch_samples()));
    }
  });
}

void RunningMeans::Save(const std::string& name, CheckpointWriter& writer) const {
  writer.Add(name, counts_.SerializeAsString());
  SaveArray(name + " block", block_, writer);
  SaveArray(name + " sums", sums_, writer);
  SaveArray(name + " batches", batches_, writer);
}

absl::Status RunningMeans::Load(const std::string& name, const CheckpointReader& reader) {
  CUMULO_ASSIGN_OR_RETURN(counts_, reader.Read<checkpoint::Means>(name));
  if (samples() < 0 || counts_.block_samples() < 1 || batch_samples() < 0 ||
      batch_samples() % counts_.block_samples() != 0) {
    return CheckpointReader::BadCheckpoint("has no possible " + name);
  }
  AllocateSums();
  CUMULO_RETURN_IF_ERROR(LoadArray(name + " block", reader, block_));
  CUMULO_RETURN_IF_ERROR(LoadArray(name + " sums", reader, sums_));
  return LoadArray(name + " batches", reader, batches_);
}

}  // namespace cumulo

#pragma once

#include "worker/output/field_series.h"
#include "worker/solver/checkpoint.pb.h"
#include "worker/solver/checkpoint_file.h"

// The times of a series' files, in a checkpoint.

namespace cumulo {

inline void SaveSeries(const FieldSeries& series, CheckpointWriter& writer) {
  checkpoint::Times saved;
  saved.mutable_times()->Add(series.times().begin(), series.times().end());
  writer.Add(series.name() + ".pvd", saved.SerializeAsString());
}

// The checkpoint's case may have had no such series.
inline absl::Status LoadSeries(const CheckpointReader& reader, FieldSeries& series) {
  const std::string section = series.name() + ".pvd";
  if (!reader.Has(section)) return absl::OkStatus();
  CUMULO_ASSIGN_OR_RETURN(const auto saved, reader.Read<checkpoint::Times>(section));
  series.Resume({saved.times().begin(), saved.times().end()});
  return absl::OkStatus();
}

}  // namespace cumulo

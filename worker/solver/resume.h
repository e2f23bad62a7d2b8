#pragma once

#include <vector>

#include "worker/output/field.h"
#include "worker/solver/checkpoint.pb.h"
#include "worker/solver/checkpoint_file.h"
#include "worker/solver/setup.h"

namespace cumulo {

// The part of a checkpoint's `run` that describes the case and its grid.
checkpoint::Run DescribeRun(const v1::Case& spec, const Setup& setup);

// The checkpoint's `run`, with its numbers in range. It is DataLoss otherwise.
absl::StatusOr<checkpoint::Run> ReadRun(const CheckpointReader& reader);

// The timing with which `spec` goes on from a checkpoint. It is DataLoss if the case differs in
// more than its name, time and output.
absl::StatusOr<Timing> TimingToResume(const checkpoint::Run& run, const v1::Case& spec);

// The name of one of a level's sections.
std::string SectionOf(int level, const std::string& name);
std::string SectionOfScalar(int level, int scalar);

// The flow in a checkpoint, of any case, by level. Its pressure is short of a constant.
absl::StatusOr<std::vector<Field>> FieldsOf(const CheckpointReader& reader);

}  // namespace cumulo

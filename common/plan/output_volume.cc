#include "common/plan/output_volume.h"

#include <absl/strings/str_format.h>

#include <cmath>

namespace cumulo {
namespace {

// Velocity, pressure and the solid flag.
constexpr double kBytesACell = 17;
constexpr double kMostFiles = 20000;
constexpr double kMostBytes = 1e13;

}  // namespace

absl::StatusOr<double> OutputBytes(const v1::Case& spec, const Lattice& lattice, int64_t steps) {
  const v1::FieldOutput& fields = spec.output().fields();
  if (fields.has_none()) return 0;
  const double asked =
      fields.has_every() ? std::ceil(spec.time().end() / fields.every() - 1e-9) : 1;
  const double files = std::min(asked, static_cast<double>(steps));
  const double bytes = files * kBytesACell * static_cast<double>(lattice.cells());
  if (files <= 1 || (files <= kMostFiles && bytes <= kMostBytes)) return bytes;
  return CaseError(
      "output.fields.every",
      absl::StrFormat("%g s gives %.0f fields and %.3g GB, past the limit of %g fields "
                      "and %g GB; write them less often",
                      fields.every(), files, bytes / 1e9, kMostFiles, kMostBytes / 1e9));
}

}  // namespace cumulo

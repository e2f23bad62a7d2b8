#pragma once

#include <map>
#include <vector>

#include "worker/grid/contacts.h"
#include "worker/kernels/scalar/conduct.h"
#include "worker/kernels/scalar/feed.h"
#include "worker/solver/scalars/solid_grid.h"

namespace cumulo {

struct Setup;

// What a zone does to a scalar, as in FeedScalar.
struct ZoneSource {
  int zone;
  float rate, decay;
};

// One scalar on one level.
struct ScalarTables {
  ScalarLaw law;
  // By contact.
  std::vector<ContactSetting> settings;
  // As in GatherScalar.
  std::vector<float> entering;
  std::vector<ZoneSource> sources;
};

// All scalars on one level.
struct CarriedTables {
  ContactTables contacts;
  // By zone, for those with a source.
  std::map<int, std::vector<SourceCell>> zone_cells;
  // In the case's order.
  std::vector<ScalarTables> scalars;
};

// The bodies that conduct heat, for the kernel Conduct.
struct ConductionTables {
  SolidGrid grid;
  // With one more node, which ends the last one's bonds.
  std::vector<SolidNode> nodes;
  std::vector<SolidBond> bonds;
  // By node.
  std::vector<double> start;
};

// Adds them to a setup that has its levels and zones. The case's defaults are filled in, and its
// faults are CaseErrors.
absl::Status AddScalars(const v1::Case& spec, const Layout& layout, Setup& setup);

// What they take on a device, beside the scalars' states.
size_t ScalarTableBytes(const Setup& setup);

}  // namespace cumulo

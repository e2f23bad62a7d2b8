#pragma once

#include <vector>

#include "worker/grid/conditions.h"
#include "worker/kernels/scalar/contact.h"

namespace cumulo {

// Where a level's fluid touches the surfaces, for the kernel ExchangeAtSurfaces. It is in the
// lattice's own order.
struct ContactTables {
  // With one more, which ends the last one's contacts.
  std::vector<TouchingCell> cells;
  // Those of them that another level fills.
  std::vector<TouchingCell> filled;
  std::vector<Contact> contacts;
  // By contact, its point on the surface, in m.
  std::vector<Vec3> feet;
  // By contact; empty if no wall follows the log law.
  std::vector<ContactLaw> laws;

  // What they take on a device, with the settings and readings of some scalars.
  size_t bytes(size_t scalars) const {
    return cells.size() * sizeof(TouchingCell) + laws.size() * sizeof(ContactLaw) +
           contacts.size() *
               (sizeof(Contact) + scalars * (sizeof(ContactSetting) + sizeof(ContactReading)));
  }
};

ContactTables FindContacts(const Grid& grid, const CutLinks& cut,
                           const std::vector<Surface>& surfaces, std::vector<Condition> conditions,
                           const Units& units);

}  // namespace cumulo

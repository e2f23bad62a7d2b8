#include "worker/solver/instruments/site_contacts.h"

#include <absl/container/flat_hash_map.h>

#include <cmath>

namespace cumulo {

Stencils<WeightedCell> FindSiteContacts(const Setup& setup, const SurfaceMap& map, int level) {
  const ContactTables& found = setup.levels[level].carried.contacts;
  const double cell_size = setup.levels[level].plan.lattice.cell_size;
  absl::flat_hash_map<CellId, size_t> numbers;
  for (size_t i = 0; i + 1 < found.cells.size(); ++i) numbers[found.cells[i].id] = i;

  // By area and nearness, of those on the site's side of the same surface.
  const auto weight_of = [&](size_t site, uint32_t index) {
    const Contact& contact = found.contacts[index];
    const Surface& surface = setup.surfaces[contact.patch];
    const int patch = surface.is_part() ? kFaces + surface.body : contact.patch;
    const float facing = Dot(contact.normal, map.sites[site].normal);
    if (patch != map.patch || facing <= 0) return 0.;
    const double apart = Norm(found.feet[index] - map.places[site]) / cell_size;
    return contact.area() * std::pow(facing, 4) * std::exp(-2 * std::min(apart * apart, 25.));
  };
  Stencils<WeightedCell> shares;
  for (size_t site = 0; site < map.sites.size(); ++site) {
    std::vector<WeightedCell> own;
    float sum = 0;
    for (int i = map.stencils.first[site];
         map.sites[site].level == level && i < map.stencils.first[site + 1]; ++i) {
      const auto number = numbers.find(map.stencils.cells[i].cell);
      if (number == numbers.end()) continue;
      const TouchingCell* cell = &found.cells[number->second];
      for (uint32_t index = cell[0].first_contact; index < cell[1].first_contact; ++index) {
        const auto weight = static_cast<float>(weight_of(site, index));
        if (weight > 0) sum += own.emplace_back(WeightedCell{index, weight}).weight;
      }
    }
    for (WeightedCell& share : own) share.weight /= sum;
    shares.Add(own);
  }
  return shares;
}

}  // namespace cumulo

#pragma once

#include "tests/worker/solver/harness.h"
#include "worker/solver/fields.h"
#include "worker/solver/image_reader.h"
#include "worker/solver/initial.h"

namespace cumulo {

using Components = std::vector<double>;
using Exact = std::function<Components(const Vec3&)>;

// A case's flow, at its start until it is advanced.
struct Bench {
  Bench(Device& on, const v1::Case& spec)
      : device(on), setup(Must(MakeSetup(on, spec, {}))), nest(on, setup), reader(on, setup, nest) {
    Must(Initialize(on, setup, nest));
  }
  Bench(Device& on, const std::string& yaml, const Settings& settings = {})
      : Bench(on, ParseCase(yaml, settings)) {}

  Field Flow() { return WholeField(device, setup, nest); }

  // Calls visit(level, centre, components) for the owned fluid cells of `output.fields`.
  template <class F>
  void ForEachValue(v1::Quantity quantity, const F& visit) {
    const Cutout cutout = ListSeries(setup.resolved, setup.plan.lattice)[0].cutout;
    for (const Block& block : ListBlocks(setup.resolved, setup.territories, cutout)) {
      const Grid& grid = *setup.levels[block.level].grid;
      const Image image = Must(reader.Read(block, {quantity}, 0));
      const Image::Array& array = image.arrays[0];
      for (int64_t i = 0; i < block.view.box.cells(); ++i) {
        if (!image.hidden.empty() && image.hidden[i] != 0) continue;
        const Int3 cell = block.view.box.CellAt(i);
        const std::span<const float> values =
            array.values.subspan(i * array.components, array.components);
        ASSERT_EQ(image.solid[i], grid.IdOf(cell) == 0);
        ASSERT_TRUE(image.solid[i] == 0 || std::ranges::count(values, 0) == array.components);
        if (image.solid[i] == 0) visit(block.level, grid.lattice().Center(cell), values);
      }
    }
  }

  // The largest error there, of any component from `first` on.
  double Error(v1::Quantity quantity, const Exact& exact, size_t first = 0) {
    double worst = 0;
    ForEachValue(quantity, [&](int /*level*/, const Vec3& point, std::span<const float> values) {
      const Components wanted = exact(point);
      for (size_t k = first; k < values.size(); ++k) {
        if (const double error = std::abs(values[k] - wanted.at(k)); !(error <= worst))
          worst = error;
      }
    });
    return worst;
  }

  Device& device;
  Setup setup;
  Nest nest;
  ImageReader reader;
};

}  // namespace cumulo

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
      : device(on),
        setup(Must(MakeSetup(on, spec, {}))),
        level(on, setup),
        reader(on, setup, level) {
    Must(Initialize(on, setup, level));
  }
  Bench(Device& on, const std::string& yaml, const Settings& settings = {})
      : Bench(on, ParseCase(yaml, settings)) {}

  Field Flow() { return Must(ReadField(device, setup, level, {{}, setup.plan.lattice.size}, 0)); }

  // The largest error in the cells of `output.fields`, of any component from `first` on.
  double Error(v1::Quantity quantity, const Exact& exact, int first = 0) {
    const View view = ListSeries(setup.resolved, setup.plan.lattice)[0].view;
    const Image image = Must(reader.Read(view, {quantity}, 0));
    const Image::Array& array = image.arrays[0];
    double worst = 0;
    for (int64_t i = 0; i < view.box.cells(); ++i) {
      const Int3 cell = view.box.CellAt(i);
      EXPECT_EQ(image.solid[i], setup.grid->IdOf(cell) == 0);
      const Components wanted = image.solid[i] != 0 ? Components(array.components)
                                                    : exact(setup.plan.lattice.Center(cell));
      for (int k = first; k < array.components; ++k) {
        const double error = std::abs(array.values[i * array.components + k] - wanted.at(k));
        if (!(error <= worst)) worst = error;
      }
    }
    return worst;
  }

  Device& device;
  Setup setup;
  Level level;
  ImageReader reader;
};

}  // namespace cumulo

#pragma once

#include <vector>

#include "worker/grid/conditions.h"
#include "worker/kernels/boundary/drive.h"

namespace cumulo {

// Random Fourier modes for an inlet (Kraichnan 1970): free of divergence, with von Karman's
// spectrum down to waves of four cells, and frozen in the stream that carries them in. Each
// component has the rms asked for. `plan` is the coarsest level's, and each level gets the same
// waves in its own units.
std::vector<Wave> MakeEddies(const Plan& plan, const Port& inlet, double lattice_speed, int level);

}  // namespace cumulo

#pragma once

#include <memory>
#include <vector>

#include "worker/geometry/scene.h"

namespace cumulo {

// Reads, places and repairs the mesh of body `index`. Notes its parts in `facts`, and adds to
// `warnings` what the flow may see differently from the user.
absl::StatusOr<std::unique_ptr<Shape>> LoadMeshBody(const v1::Case& spec, int index,
                                                    const InputFiles& files, BodyFacts& facts,
                                                    std::vector<v1::Warning>& warnings);

// Its bounds, wherever the domain is.
absl::StatusOr<Bounds> MeasureMeshBody(const v1::Case& spec, int index, const InputFiles& files);

}  // namespace cumulo

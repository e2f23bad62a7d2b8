#include "worker/solver/image_reader.h"

#include <tbb/parallel_for.h>

#include <tuple>

#include "common/case/scalars.h"
#include "common/case/vocabulary.h"
#include "worker/kernels/kernel.h"
#include "worker/solver/divergence.h"

namespace cumulo {
namespace {

using Kind = ReadQuantity::Kind;

std::vector<std::string> CumulantNames() {
  std::vector<std::string> names(kHigherCumulants);
  for (int i = 0; i < kHigherCumulants; ++i) {
    for (int axis = 0; axis < 3; ++axis) {
      names[i].append(Digit(HigherCumulantPlace(i), axis), "xyz"[axis]);
    }
  }
  return names;
}

// What a quantity is on the lattice, and the factor that gives it in SI units.
std::pair<Kind, double> KindAndScale(v1::Quantity quantity, const Plan& plan) {
  const Units& units = plan.units;
  const double stress = units.density * units.velocity() * units.velocity();
  switch (quantity) {
    case v1::QUANTITY_PRESSURE:
      return {Kind::kPressure, stress / 3};
    case v1::QUANTITY_VISCOUS_STRESS:
      return {Kind::kStress, stress};
    case v1::QUANTITY_EDDY_VISCOSITY:
      return {Kind::kEddyViscosity, units.viscosity()};
    case v1::QUANTITY_VELOCITY_CURVATURE:
      return {Kind::kCurvature, 1 / (units.time * units.length)};
    case v1::QUANTITY_RESOLUTION_INDICATORS:
      return {Kind::kResolution, 1 / plan.timing.expected_speed};
    case v1::QUANTITY_VORTICITY:
      return {Kind::kVorticity, 1 / units.time};
    case v1::QUANTITY_Q_CRITERION:
      return {Kind::kQ, 1 / (units.time * units.time)};
    case v1::QUANTITY_HIGHER_CUMULANTS:
      return {Kind::kCumulants, 1};
    default:
      return {Kind::kVelocity, units.velocity()};
  }
}

}  // namespace

Image BlankImage(const Setup& setup, const Block& block) {
  const View& view = block.view;
  const Territory& territory = *setup.territories[block.level];
  const Lattice& lattice = territory.lattice;
  Image image;
  image.size = view.box.size;
  image.flat = view.flat;
  image.spacing = view.box.stride * lattice.cell_size;
  for (int axis = 0; axis < lattice.dimensions; ++axis) {
    // Each value stays at the centre of its own cell.
    const double shift = view.flat[axis] ? 0.5 : (1 - view.box.stride) / 2.;
    image.origin[axis] = lattice.origin[axis] + lattice.cell_size * (view.box.first[axis] + shift);
  }
  image.solid = HostArray<uint8_t>(view.box.cells());
  image.compressed = setup.resolved.output().compression() == v1::Output::COMPRESSION_ZLIB;
  if (setup.finest() == 0) return image;
  image.level = block.level;
  image.hidden = HostArray<uint8_t>(image.cells());
  tbb::parallel_for(int64_t{0}, view.box.cells(), [&](int64_t i) {
    image.hidden[i] = territory.owned.Has(view.box.CellAt(i)) ? 0 : Image::kHidden;
  });
  return image;
}

ImageReader::ImageReader(Device& device, const Setup& setup, const Nest& nest)
    : device_(device),
      setup_(setup),
      nest_(nest),
      // Small beside the state.
      values_(device, std::clamp<int64_t>(setup.CountCells() / 4, 1 << 14, 1 << 22)),
      marks_(device, values_.size()) {
  for (const Level& level : nest.levels())
    maps_.emplace_back(device, level.grid(), level.bricks().fluid);
}

absl::StatusOr<Image> ImageReader::Read(const Block& block, const Quantities& quantities,
                                        double mean_density) {
  Image image = BlankImage(setup_, block);
  const CellBox& box = block.view.box;
  CUMULO_RETURN_IF_ERROR(Fill(nest_.levels()[block.level], box, quantities, mean_density, image));
  if (block.level > 0) return image;
  CUMULO_RETURN_IF_ERROR(Paint(1, {setup_.plan.lattice, box}, quantities, mean_density, image));
  return image;
}

absl::StatusOr<Image> ImageReader::Read(const Raster& raster, const Quantities& quantities,
                                        double mean_density) {
  Image image;
  image.solid = HostArray<uint8_t>(raster.box.cells());
  std::ranges::fill(image.solid, 1);
  for (const v1::Quantity quantity : quantities) image.Add("", ComponentsOf(quantity));
  CUMULO_RETURN_IF_ERROR(Paint(0, raster, quantities, mean_density, image));
  return image;
}

absl::Status ImageReader::Paint(int first_level, const Raster& raster, const Quantities& quantities,
                                double mean_density, Image& image) {
  for (int level = first_level; level <= setup_.finest(); ++level) {
    const Sampling sampling(raster, *setup_.territories[level]);
    if (sampling.box().cells() == 0) continue;
    Image own;
    own.solid = HostArray<uint8_t>(sampling.box().cells());
    CUMULO_RETURN_IF_ERROR(
        Fill(nest_.levels()[level], sampling.box(), quantities, mean_density, own));
    sampling.ForEachOwned([&](int64_t to, int64_t from) {
      image.solid[to] = own.solid[from];
      for (size_t i = 0; i < image.arrays.size(); ++i) {
        const int count = own.arrays[i].components;
        std::copy_n(&own.arrays[i].values[from * count], count,
                    &image.arrays[i].values[to * count]);
      }
    });
  }
  return absl::OkStatus();
}

absl::Status ImageReader::Fill(const Level& level, const CellBox& box, const Quantities& quantities,
                               double mean_density, Image& image) {
  const v1::Case& spec = setup_.resolved;
  const auto add = [&](const std::string& name, ReadQuantity kernel) {
    kernel.box = box;
    const std::span<uint8_t> marks = image.arrays.empty() ? image.solid : std::span<uint8_t>();
    Image::Array& array = image.Add(name, kernel.components);
    if (kernel.kind == Kind::kCumulants) array.component_names = CumulantNames();
    if (kernel.kind == Kind::kResolution) {
      array.component_names = {"advection", "sums", "differences", "mixed"};
    }
    Download(kernel, array.values, marks);
  };
  for (const v1::Quantity quantity : quantities) {
    if (quantity != v1::QUANTITY_SCALARS) {
      add(WordOf(*v1::Quantity_descriptor()->FindValueByNumber(quantity)),
          KernelFor(level, quantity, -1, mean_density));
      continue;
    }
    for (int i = 0; i < spec.scalars_size(); ++i) {
      add(spec.scalars(i).name(), KernelFor(level, quantity, i, mean_density));
      if (i == HeatScalar(spec)) PaintSolids(level, box, image);
    }
  }
  const size_t broken = image.solid.bytes().find(ReadQuantity::kBroken);
  if (broken == std::string_view::npos) return absl::OkStatus();
  return Diverged(setup_, nest_.step(),
                  level.plan().lattice.Center(box.CellAt(static_cast<int64_t>(broken))));
}

void ImageReader::PaintSolids(const Level& level, const CellBox& box, const Image& image) const {
  const std::vector<double> values = level.scalars().conduction().Download(nest_.step());
  if (values.empty()) return;
  const ScalarUnits& units = setup_.plan.scalars[HeatScalar(setup_.resolved)];
  tbb::parallel_for(int64_t{0}, box.cells(), [&](int64_t i) {
    if (image.solid[i] != ReadQuantity::kSolid) return;
    const int32_t node = setup_.conduction.grid.NodeAt(level.plan().lattice.Center(box.CellAt(i)));
    if (node >= 0)
      image.arrays.back().values[i] = static_cast<float>(units.FromLattice(values[node]));
  });
}

ReadQuantity ImageReader::KernelFor(const Level& level, v1::Quantity quantity, int scalar,
                                    double mean_density) const {
  const Plan& plan = level.plan();
  ReadQuantity kernel = {};
  kernel.neighbours = maps_[level.number()].neighbours();
  kernel.state = level.state();
  kernel.previous_state = level.previous_state();
  kernel.force = level.force();
  kernel.relaxation = level.relaxation();
  kernel.viscosity = static_cast<float>(plan.viscosity);
  kernel.expected_speed = static_cast<float>(plan.timing.expected_speed);
  kernel.flat = plan.lattice.dimensions == 2;
  std::tie(kernel.kind, kernel.scale) = KindAndScale(quantity, plan);
  if (kernel.kind == Kind::kPressure) kernel.offset = plan.units.Pressure(-mean_density);
  if (quantity == v1::QUANTITY_SCALARS) {
    kernel.kind = Kind::kPressure;
    kernel.scalar = level.scalar_state(scalar);
    kernel.scale = static_cast<float>(plan.scalars[scalar].scale);
    kernel.offset = static_cast<float>(plan.scalars[scalar].offset);
  }
  kernel.components = ComponentsOf(quantity);
  kernel.values = values_.data();
  kernel.marks = marks_.data();
  return kernel;
}

void ImageReader::Download(ReadQuantity kernel, std::span<float> values, std::span<uint8_t> marks) {
  const auto part = static_cast<int64_t>(values_.size()) / kernel.components;
  for (; kernel.first < kernel.box.cells(); kernel.first += part) {
    kernel.items = std::min(part, kernel.box.cells() - kernel.first);
    const int64_t words = kernel.items * kernel.components;
    kernel.bytes = kernel.items * sizeof(Flow<float>) + words * sizeof(float);
    device_.Launch(kernel);
    values_.Download(values.subspan(kernel.first * kernel.components, words));
    if (!marks.empty()) device_.Download(&marks[kernel.first], marks_.data(), kernel.items);
  }
}

}  // namespace cumulo

#include "worker/output/field_series.h"

#include <absl/strings/str_format.h>

namespace cumulo {
namespace {

constexpr char kIndex[] = R"(<?xml version="1.0"?>
<VTKFile type="Collection" version="1.0">
  <Collection>
%s  </Collection>
</VTKFile>
)";

std::string ImageName(const std::string& series, size_t index) {
  return absl::StrFormat("%s/%04d.vti", series, index);
}

std::string Index(const std::string& series, const std::vector<double>& times) {
  const std::string folder = std::filesystem::path(series).filename();
  std::string entries;
  for (size_t i = 0; i < times.size(); ++i) {
    absl::StrAppendFormat(&entries, "    <DataSet timestep=\"%.15g\" part=\"0\" file=\"%s\"/>\n",
                          times[i], ImageName(folder, i));
  }
  return absl::StrFormat(kIndex, entries);
}

}  // namespace

absl::Status FieldSeries::Add(double time, Image image) {
  times_.push_back(time);
  return WriteImageLater(std::move(image), folder_, ImageName(name_, times_.size() - 1),
                         [&folder = folder_, name = name_, times = times_] {
                           return folder.Write(name + ".pvd", Index(name, times));
                         });
}

}  // namespace cumulo

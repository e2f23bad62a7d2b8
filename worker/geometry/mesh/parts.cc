#include "worker/geometry/mesh/parts.h"

#include <absl/strings/str_format.h>

#include "common/case/wording.h"
#include "worker/geometry/mesh/words.h"

namespace cumulo {
namespace {

std::string ListParts(const std::vector<std::string>& names) {
  constexpr size_t kMostListed = 40;
  if (names == std::vector<std::string>{""}) return "It names none; remove `parts`";
  std::vector<std::string> listed;
  for (size_t i = 0; i < std::min(names.size(), kMostListed); ++i)
    listed.push_back(Quoted(names[i]));
  if (names.size() > kMostListed) {
    listed.push_back(absl::StrFormat("%d more", names.size() - kMostListed));
  }
  return "It has " + ListInWords(listed, "and");
}

}  // namespace

absl::Status SelectParts(const v1::Mesh& mesh, const std::string& field, Soup& soup) {
  if (mesh.parts().empty()) return absl::OkStatus();
  constexpr uint32_t kLeftOut = UINT32_MAX;
  std::vector<uint32_t> numbers(soup.part_names.size(), kLeftOut);
  for (int i = 0; i < mesh.parts_size(); ++i) {
    const std::string& name = mesh.parts(i);
    const size_t part = std::ranges::find(soup.part_names, name) - soup.part_names.begin();
    if (part == numbers.size()) {
      return CaseError(ItemPath(field, i),
                       absl::StrFormat("%s has no part %s. %s", Quoted(mesh.file()), Quoted(name),
                                       ListParts(soup.part_names)));
    }
    if (std::exchange(numbers[part], i) != kLeftOut) {
      return CaseError(ItemPath(field, i), Quoted(name) + " is listed twice");
    }
  }
  Soup kept = {{}, {mesh.parts().begin(), mesh.parts().end()}, {}};
  for (size_t i = 0; i < soup.triangles.size(); ++i) {
    if (numbers[soup.parts[i]] == kLeftOut) continue;
    kept.triangles.push_back(soup.triangles[i]);
    kept.parts.push_back(numbers[soup.parts[i]]);
  }
  if (kept.triangles.empty()) return CaseError(field, "these parts hold no triangles");
  soup = std::move(kept);
  return absl::OkStatus();
}

}  // namespace cumulo

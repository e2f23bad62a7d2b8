#include "worker/geometry/input_file.h"

#include <absl/strings/str_cat.h>

#include "worker/geometry/mesh/words.h"

namespace cumulo {

absl::Status BlameFile(const std::string& name, const std::string& field,
                       const absl::Status& status) {
  const std::string message = absl::StrCat(Quoted(name), " ", status.message());
  return absl::IsInvalidArgument(status) ? CaseError(field, message)
                                         : absl::Status(status.code(), message);
}

}  // namespace cumulo

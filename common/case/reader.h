#pragma once

#include <functional>
#include <map>
#include <string>

#include "common/case/document.h"
#include "common/status.h"
#include "cumulo/v1/case.pb.h"

namespace cumulo {

// Reads the CSV file that a case names. It may be empty, and then no file is opened.
using TableLoader = std::function<absl::StatusOr<v1::Table>(const std::string& file)>;

// Reads a document's top-level map into a case, led by the schema alone. Faults are CaseErrors.
// `places` gets the place of each setting by its path, up to and including a faulty one.
absl::StatusOr<v1::Case> ReadCase(YamlNode root, std::map<std::string, std::string>& places,
                                  const TableLoader& load_table);

}  // namespace cumulo

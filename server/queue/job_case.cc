#include "server/queue/job_case.h"

#include <absl/strings/match.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <utility>
#include <vector>

namespace cumulo {
namespace {

// A job's newest checkpoint or, failing that, its last field.
absl::StatusOr<std::string> LastFlowOf(JobTables& tables, const NamedFile& named) {
  const absl::StatusOr<JobRecord> source = tables.Get(named.path);
  if (absl::IsNotFound(source.status())) {
    return CaseError(named.setting,
                     absl::StrCat(source.status().message(),
                                  " on this server; give a job's id, or a folder of results"));
  }
  CUMULO_RETURN_IF_ERROR(source.status());
  if (source->job().has_checkpoint()) return source->job().checkpoint().digest();
  CUMULO_ASSIGN_OR_RETURN(std::vector<v1::ResultFile> files, tables.GetFiles(*source));
  std::erase_if(files, [](const v1::ResultFile& file) {
    return !absl::StartsWith(file.name(), "fields/") || !absl::EndsWith(file.name(), ".vti") ||
           std::ranges::count(file.name(), '/') > 1;
  });
  if (files.empty()) {
    return CaseError(named.setting,
                     absl::StrCat("job ", named.path, " is ",
                                  v1::Summary::State_Name(source->job().summary().state()),
                                  ", and has neither a checkpoint nor a field to start from"));
  }
  // Their numbers outgrow the zeros that pad them.
  const auto number = [](const v1::ResultFile& file) {
    return std::pair(file.name().size(), file.name());
  };
  return std::ranges::max_element(files, {}, number)->digest();
}

}  // namespace

bool NamesAJob(const NamedFile& file, const std::string& digest) {
  return file.key == "source" && digest.empty();
}

absl::Status InsertJob(JobTables& tables, JobRecord& record, const v1::Case& spec) {
  v1::Case copy = spec;
  std::vector<std::string> digests;
  std::optional<NamedFile> from;
  ForEachFile(copy, [&](const NamedFile& file, const std::string& digest) {
    if (NamesAJob(file, digest)) {
      from = file;
    } else {
      digests.push_back(digest);
    }
  });
  if (from) {
    CUMULO_ASSIGN_OR_RETURN(*record.mutable_from_digest(), LastFlowOf(tables, *from));
    digests.push_back(record.from_digest());
  }
  CUMULO_RETURN_IF_ERROR(tables.Insert(record, spec));
  return tables.SetBlobs(record, JobTables::Role::kInput, digests);
}

absl::StatusOr<v1::Case> CaseOf(JobTables& tables, const JobRecord& record) {
  CUMULO_ASSIGN_OR_RETURN(v1::Case spec, tables.GetCase(record));
  if (record.has_end_time()) spec.mutable_time()->set_end(record.end_time());
  ForEachFile(spec, [&](const NamedFile& file, std::string& digest) {
    if (NamesAJob(file, digest)) digest = record.from_digest();
  });
  return spec;
}

}  // namespace cumulo

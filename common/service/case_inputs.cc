#include "common/service/case_inputs.h"

#include <absl/strings/str_cat.h>

namespace cumulo {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using Visitor = absl::FunctionRef<void(const NamedFile&, std::string& digest)>;

void VisitIfFile(Message& message, const std::string& setting, Visitor visit) {
  const auto& type = *message.GetDescriptor();
  const FieldDescriptor* digest_field = type.FindFieldByName("digest");
  if (digest_field == nullptr) return;
  const auto& reflection = *message.GetReflection();
  NamedFile file{setting, type.FindFieldByName("source") != nullptr ? "source" : "file", ""};
  file.path = reflection.GetString(message, type.FindFieldByName(file.key));
  std::string digest = reflection.GetString(message, digest_field);
  if (file.path.empty() && digest.empty()) return;
  visit(file, digest);
  reflection.SetString(&message, digest_field, digest);
}

void Walk(Message& message, const std::string& setting, Visitor visit);

void WalkMapEntry(Message& entry, const std::string& setting, Visitor visit) {
  const auto& type = *entry.GetDescriptor();
  if (type.map_value()->message_type() == nullptr) return;
  const auto& reflection = *entry.GetReflection();
  Walk(*reflection.MutableMessage(&entry, type.map_value()),
       absl::StrCat(setting, ".", reflection.GetString(entry, type.map_key())), visit);
}

void Walk(Message& message, const std::string& setting, Visitor visit) {
  VisitIfFile(message, setting, visit);
  const auto& reflection = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    if (field->message_type() == nullptr) continue;
    const std::string inner = absl::StrCat(setting, setting.empty() ? "" : ".", field->name());
    if (!field->is_repeated()) {
      Walk(*reflection.MutableMessage(&message, field), inner, visit);
      continue;
    }
    for (int i = 0; i < reflection.FieldSize(message, field); ++i) {
      Message& item = *reflection.MutableRepeatedMessage(&message, field, i);
      if (field->is_map()) {
        WalkMapEntry(item, inner, visit);
      } else {
        Walk(item, absl::StrCat(inner, "[", i, "]"), visit);
      }
    }
  }
}

}  // namespace

void ForEachFile(v1::Case& spec, Visitor visit) { Walk(spec, "", visit); }

std::vector<CaseInput> InputsOf(const v1::Case& spec) {
  v1::Case copy = spec;
  std::vector<CaseInput> inputs;
  ForEachFile(copy, [&](const NamedFile& file, const std::string& digest) {
    inputs.push_back({file.setting + ".digest", digest});
  });
  return inputs;
}

}  // namespace cumulo

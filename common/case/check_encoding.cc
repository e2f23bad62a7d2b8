#include "common/case/check_encoding.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <vector>

#include "common/case/formula.h"
#include "common/case/vocabulary.h"
#include "common/case/wording.h"
#include "common/limits.h"

namespace cumulo {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;
using google::protobuf::Value;

absl::Status CheckMessage(const Message& message, const Parameters& parameters,
                          const std::string& path);

absl::Status CheckFinite(double number, const std::string& path) {
  return std::isfinite(number) ? absl::OkStatus() : CaseError(path, "must be a finite number");
}

absl::Status CheckText(const std::string& text, const FieldDescriptor& field,
                       const std::string& path) {
  const size_t longest = field.name() == "name" ? kLongestName : kLongestText;
  if (text.size() > longest) {
    return CaseError(path, absl::StrCat("is longer than ", longest, " bytes; shorten it"));
  }
  if (ValidUtf8(text) != text) return CaseError(path, "is not UTF-8; save the case as UTF-8");
  if (std::ranges::any_of(text, absl::ascii_iscntrl)) {
    return CaseError(path,
                     QuotedExcerpt(text) + " holds a line break or another control character");
  }
  if (absl::StripAsciiWhitespace(text) != text) {
    return CaseError(path, QuotedExcerpt(text) + " starts or ends with a space; remove it");
  }
  return absl::OkStatus();
}

absl::Status CheckEnum(int number, const FieldDescriptor& field, const std::string& path) {
  // Zero asks for the default, which an item of a list does not have.
  if (field.enum_type()->FindValueByNumber(number) && (number != 0 || !field.is_repeated())) {
    return absl::OkStatus();
  }
  return CaseError(path, absl::StrCat("unknown value ", number, "; expected ",
                                      ListInWords(WordsOf(*field.enum_type()), "or")));
}

// A single field's value, or a repeated field's at `index`.
absl::Status CheckValue(const Message& message, const FieldDescriptor& field, int index,
                        const Parameters& parameters, const std::string& path) {
  const auto& r = *message.GetReflection();
  const bool list = field.is_repeated();
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return CheckFinite(
          list ? r.GetRepeatedDouble(message, &field, index) : r.GetDouble(message, &field), path);
    case FieldDescriptor::CPPTYPE_STRING:
      return CheckText(
          list ? r.GetRepeatedString(message, &field, index) : r.GetString(message, &field), field,
          path);
    case FieldDescriptor::CPPTYPE_ENUM:
      return CheckEnum(
          list ? r.GetRepeatedEnumValue(message, &field, index) : r.GetEnumValue(message, &field),
          field, path);
    case FieldDescriptor::CPPTYPE_MESSAGE:
      return CheckMessage(
          list ? r.GetRepeatedMessage(message, &field, index) : r.GetMessage(message, &field),
          parameters, path);
    default:
      return absl::OkStatus();
  }
}

absl::Status CheckMap(const Message& message, const FieldDescriptor& field,
                      const Parameters& parameters, const std::string& path) {
  const FieldDescriptor& key = *field.message_type()->map_key();
  // Sorted, so that the same case always gives the same error.
  std::map<std::string, const Message*> entries;
  for (int i = 0; i < message.GetReflection()->FieldSize(message, &field); ++i) {
    const Message& entry = message.GetReflection()->GetRepeatedMessage(message, &field, i);
    entries[entry.GetReflection()->GetString(entry, &key)] = &entry;
  }
  for (const auto& [name, entry] : entries) {
    CUMULO_RETURN_IF_ERROR(CheckText(name, key, path));
    CUMULO_RETURN_IF_ERROR(
        CheckValue(*entry, *field.message_type()->map_value(), 0, parameters, KeyPath(path, name)));
  }
  return absl::OkStatus();
}

absl::Status CheckMessage(const Message& message, const Parameters& parameters,
                          const std::string& path) {
  const auto& reflection = *message.GetReflection();
  if (const auto& unknown = reflection.GetUnknownFields(message); !unknown.empty()) {
    return CaseError(path.empty() ? "case" : path,
                     absl::StrCat("field number ", unknown.field(0).number(),
                                  " is unknown to this version of Cumulo; remove it, or upgrade"));
  }
  if (const auto* value = dynamic_cast<const Value*>(&message)) {
    if (value->kind_case() == Value::KIND_NOT_SET) {
      return CaseError(path, "must be a number or a formula");
    }
    if (path == "initial.pressure" && IsSolve(*value)) return absl::OkStatus();
    const auto parse = path.ends_with("modulation.formula") ? Formula::ParseInTime : Formula::Parse;
    return parse(*value, parameters, path).status();
  }
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    const std::string name = KeyPath(path, field->name());
    if (field->is_map()) {
      CUMULO_RETURN_IF_ERROR(CheckMap(message, *field, parameters, name));
      continue;
    }
    const bool list = field->is_repeated();
    for (int i = 0; i < (list ? reflection.FieldSize(message, field) : 1); ++i) {
      CUMULO_RETURN_IF_ERROR(
          CheckValue(message, *field, i, parameters, list ? ItemPath(name, i) : name));
    }
  }
  return absl::OkStatus();
}

}  // namespace

absl::Status CheckEncoding(const v1::Case& spec) {
  const std::map<std::string, double> sorted(spec.parameters().begin(), spec.parameters().end());
  for (const auto& [name, number] : sorted) {
    CUMULO_RETURN_IF_ERROR(CheckParameterName(name, KeyPath("parameters", name)));
    CUMULO_RETURN_IF_ERROR(CheckFinite(number, KeyPath("parameters", name)));
  }
  return CheckMessage(spec, spec.parameters(), "");
}

}  // namespace cumulo

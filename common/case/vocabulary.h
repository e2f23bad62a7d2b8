#pragma once

#include <google/protobuf/descriptor.h>

#include <string>
#include <vector>

namespace cumulo {

// The words of a case file, as they follow from the schema.

// An enum value without its type's prefix, in lower case: `mm` for UNITS_MM.
std::string WordOf(const google::protobuf::EnumValueDescriptor& value);

std::vector<std::string> KeysOf(const google::protobuf::Descriptor& type);
std::vector<std::string> WordsOf(const google::protobuf::EnumDescriptor& type);

// Whether the message is nothing but a choice.
bool IsChoice(const google::protobuf::Descriptor& type);
// Whether it can be written as a bare word: a choice, or `none`.
bool TakesBareWord(const google::protobuf::Descriptor& type);

// Whether the field holds numbers or formulas that may vary in space.
bool HoldsFormulas(const google::protobuf::FieldDescriptor& field);

// Whether the field is a direction, which can be written as `x` or `-z`.
bool IsDirection(const google::protobuf::FieldDescriptor& field);

// Whether the field is a list by direction, for which one number can stand.
bool TakesOneForAll(const google::protobuf::FieldDescriptor& field);

// Whether `word` is reserved for a feature that is not built yet. `scope` is the name of the
// message for a key, and of the enum for a value.
bool IsPlanned(const std::string& scope, const std::string& word);

// The field that a plain value in place of the whole message sets, if there is one.
const google::protobuf::FieldDescriptor* MainFieldOf(const google::protobuf::Descriptor& type);

}  // namespace cumulo

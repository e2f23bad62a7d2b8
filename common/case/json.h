#pragma once

#include <google/protobuf/message.h>

#include <string>

namespace cumulo {

// A message as indented JSON that ends in a newline, with proto field names and sorted map keys.
// Zeros, empty lists and empty maps are written, and 64-bit counts are numbers. A field that is
// not set, or not finite, is left out; in a list or map, a number that is not finite is null.
std::string MessageToJson(const google::protobuf::Message& message);

}  // namespace cumulo

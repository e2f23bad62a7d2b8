#pragma once

#include <absl/strings/str_cat.h>

#include <string>

namespace cumulo {

enum class LogLevel { kDebug, kInfo, kWarn, kError, kOff };

// Drops lines below `level`. The default is kWarn.
void SetLogLevel(LogLevel level);

// Writes one line to standard error. Control characters are escaped.
void LogLine(LogLevel level, const std::string& text);

template <class... Parts>
void Log(LogLevel level, const Parts&... parts) {
  LogLine(level, absl::StrCat(parts...));
}

}  // namespace cumulo

#include "common/service/log.h"

#include <absl/strings/escaping.h>
#include <absl/strings/str_replace.h>
#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <memory>

namespace cumulo {
namespace {

spdlog::level::level_enum ToSpdlog(LogLevel level) {
  constexpr spdlog::level::level_enum kLevels[] = {spdlog::level::debug, spdlog::level::info,
                                                   spdlog::level::warn, spdlog::level::err,
                                                   spdlog::level::off};
  return kLevels[static_cast<int>(level)];
}

spdlog::logger& Logger() {
  // Never destroyed, because gRPC's threads may log while the program exits.
  static spdlog::logger* const logger = [] {
    auto* made = new spdlog::logger("", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made->set_pattern("%Y-%m-%dT%H:%M:%S.%eZ %l %v", spdlog::pattern_time_type::utc);
    made->set_level(spdlog::level::warn);
    return made;
  }();
  return *logger;
}

}  // namespace

void SetLogLevel(LogLevel level) { Logger().set_level(ToSpdlog(level)); }

void LogLine(LogLevel level, const std::string& text) {
  const std::string line = absl::StrReplaceAll(absl::Utf8SafeCHexEscape(text), {{"\\'", "'"}});
  Logger().log(ToSpdlog(level), spdlog::string_view_t(line));
}

}  // namespace cumulo

#pragma once

#include <optional>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace cumulo {

// Declares a command's arguments. It keeps CLI11, which is slow to compile, out of the commands.
// `names` is as CLI11 has it: "-o,--output", or "CASE" for an argument that goes by position.
class Flags {
 public:
  explicit Flags(CLI::App& command) : command_(command) {}

  void Required(const std::string& names, std::string& value, const std::string& help);
  // `form` stands for the value in the help, such as "DIR".
  void Optional(const std::string& names, const std::string& form,
                std::optional<std::string>& value, const std::string& help);
  void Repeated(const std::string& names, const std::string& form, std::vector<std::string>& values,
                const std::string& help);
  void Integer(const std::string& names, int least, int most, std::optional<int>& value,
               const std::string& help);
  // Seconds, or a time with units such as 1h30m. The value is in s.
  void Duration(const std::string& names, std::optional<double>& value, const std::string& help);
  void Switch(const std::string& names, bool& value, const std::string& help);

  // Shows a use of the command at the end of its help.
  void Example(const std::string& command_line);

 private:
  CLI::App& command_;
};

}  // namespace cumulo

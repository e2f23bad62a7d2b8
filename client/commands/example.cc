#include "client/command.h"
#include "client/commands/shared.h"
#include "client/examples.h"
#include "client/terminal/table.h"
#include "client/terminal/text.h"

namespace cumulo {
namespace {

class ExampleCommand : public Command {
 public:
  void Declare(Flags& flags) override {
    flags.Optional("NAME", "", name_, "The example to copy");
    flags.Optional("-o,--output", "DIR", output_, "Where to copy it (default: here)");
    flags.Example("cumulo example ahmed");
  }

  absl::Status Execute(const std::stop_token& /*stop*/) override {
    if (name_) {
      CUMULO_ASSIGN_OR_RETURN(const auto path, CopyExample(*name_, output_.value_or("")));
      CUMULO_RETURN_IF_ERROR(Print(Printable(path.string()) + "\n"));
      Say("To run it: cumulo run " + path.string());
      return absl::OkStatus();
    }
    if (output_) return absl::InvalidArgumentError("-o needs the name of an example to copy");
    Table table;
    for (const Example& example : ListExamples()) table.Add({example.name, example.description});
    return Print(table.ToString());
  }

 private:
  std::optional<std::string> name_;
  std::optional<std::string> output_;
};

const bool added_example = AddCommand("example", "List the examples, or copy one here",
                                      std::make_unique<ExampleCommand>());

}  // namespace
}  // namespace cumulo

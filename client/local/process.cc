#include "client/local/process.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_cat.h>
#include <absl/strings/strip.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <optional>
#include <utility>

#include "common/service/files.h"

namespace cumulo {
namespace {

// Longer than a worker may take to deliver its checkpoint.
constexpr absl::Duration kTimeToStop = absl::Seconds(30);

// Runs between fork and exec, where only async-signal-safe calls are allowed.
[[noreturn]] void BecomeProgram(char* const* argv, char* const* environment, pid_t parent,
                                int stop_signal, int output, int errors) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, stop_signal);
  if (getppid() != parent) _exit(1);
  dup2(output, STDOUT_FILENO);
  dup2(errors, STDERR_FILENO);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  execve(argv[0], argv, environment);
  _exit(127);
}

std::vector<char*> EnvironmentWithout(const std::vector<std::string>& names) {
  std::vector<char*> kept;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(*entry, std::strcspn(*entry, "="));
    if (!std::ranges::contains(names, name)) kept.push_back(*entry);
  }
  kept.push_back(nullptr);
  return kept;
}

std::string LastLine(const std::filesystem::path& log) {
  std::ifstream file(log);
  std::string last;
  for (std::string line; std::getline(file, line);) {
    if (!line.empty()) last = line;
  }
  return last;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Process>> Process::Start(const std::filesystem::path& program,
                                                        std::vector<std::string> arguments,
                                                        Options options) {
  if (access(program.c_str(), X_OK) != 0) {
    return absl::InternalError(FileError("run", program).message());
  }
  arguments.insert(arguments.begin(), program);
  std::vector<char*> argv(arguments.size() + 1);
  for (size_t i = 0; i < arguments.size(); ++i) argv[i] = arguments[i].data();
  const std::vector<char*> environment = EnvironmentWithout(options.hidden_variables);

  std::optional<Descriptor> log;
  if (!options.log.empty()) {
    CUMULO_ASSIGN_OR_RETURN(Descriptor file, Descriptor::Open(options.log, O_WRONLY | O_CREAT));
    log.emplace(std::move(file));
  }
  std::array<int, 2> output{};
  if (pipe2(output.data(), O_CLOEXEC) != 0) return FileError("start", program);

  const pid_t parent = getpid();
  const pid_t id = fork();
  if (id == 0) {
    BecomeProgram(argv.data(), environment.data(), parent, options.stop_signal, output[1],
                  log ? log->number() : STDERR_FILENO);
  }
  if (id < 0) {
    absl::Status failure = absl::InternalError(FileError("start", program).message());
    for (const int end : output) close(end);
    return failure;
  }
  close(output[1]);
  // Both sides set the group, so that it exists whichever runs first.
  setpgid(id, id);
  return std::unique_ptr<Process>(
      new Process(program.filename(), id, output[0], std::move(options)));
}

Process::Process(std::string name, pid_t id, int output, Options options)
    : name_(std::move(name)),
      id_(id),
      output_(fdopen(output, "r"), fclose),
      options_(std::move(options)),
      waiter_([this] {
        // Until the destructor reaps it, no other process can get its id.
        while (waitid(P_PID, id_, &end_, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
        }
        ended_.Notify();
        options_.on_exit.request_stop();
      }) {}

Process::~Process() {
  kill(id_, options_.stop_signal);
  ended_.WaitForNotificationWithTimeout(kTimeToStop);
  kill(-id_, SIGKILL);
  waiter_.join();
  waitpid(id_, nullptr, 0);
}

absl::StatusOr<std::string> Process::AwaitLine(const std::string& prefix,
                                               const std::stop_token& stop) {
  const std::stop_callback end_it(stop, [this] { kill(-id_, SIGKILL); });
  std::array<char, 1024> buffer{};
  while (fgets(buffer.data(), buffer.size(), output_.get()) != nullptr) {
    absl::string_view line = buffer.data();
    if (absl::ConsumePrefix(&line, prefix)) return std::string(absl::StripAsciiWhitespace(line));
  }
  return Failure();
}

absl::Status Process::Failure() const {
  ended_.WaitForNotification();
  const bool exited = end_.si_code == CLD_EXITED;
  const std::string words(absl::StripPrefix(LastLine(options_.log), name_ + ": "));
  if (exited && end_.si_status == 2) return absl::InvalidArgumentError(words);
  std::string how = exited ? absl::StrCat("exited with status ", end_.si_status)
                           : absl::StrCat("ended by signal ", end_.si_status, " (",
                                          strsignal(end_.si_status), ")");
  if (!exited && end_.si_status == SIGKILL) how += ", perhaps for lack of memory";
  return absl::InternalError(absl::StrCat(name_, " ", how, words.empty() ? "" : ": ", words));
}

}  // namespace cumulo

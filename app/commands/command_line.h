#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace depthscope {

// Wrong usage, as opposed to bad input: the exit status is 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A command's options. It keeps CLI11, which is slow to compile, in one file. Each file in this
// folder named <name>_command.cpp defines `void add_<name>_command(Command& program)`.
class Command {
 public:
  explicit Command(CLI::App& app) : app_(&app) {}

  Command subcommand(const std::string& name, const std::string& help);

  // `names` is "-o,--output", or a bare word for a positional argument. `form` shows in the help.
  // `take` gets the text, and throws UsageError to refuse it.
  using Take = std::function<void(const std::string&)>;
  void option(const std::string& names, const std::string& form, const std::string& help,
              const Take& take);
  void option(const std::string& names, const std::string& form, const std::string& help,
              std::string& text);
  // Takes every value given, in order.
  void repeated(const std::string& names, const std::string& form, const std::string& help,
                std::vector<std::string>& texts);
  void repeated(const std::string& names, const std::string& form, const std::string& help,
                const Take& take);
  void choice(const std::string& names, const std::vector<std::string>& choices,
              const std::string& help, std::string& chosen);
  void flag(const std::string& names, const std::string& help, bool& is_set);
  void require(const std::string& name);

  // What the command does once its options are read. It fails by throwing.
  void on_run(std::function<void()> run);
  // In place of that, for a command that the build lacks: `say_why` runs, whatever is given.
  void refuse(std::function<void()> say_why);

 private:
  CLI::App* app_;
};

// Runs the command that the arguments name, and returns the exit status.
int run_command_line(int argc, const char* const* argv);

}  // namespace depthscope

#include "app/commands/command_line.h"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <cstdio>

#include "core/error.h"
#include "core/network/background.h"
#include "core/text.h"

namespace depthscope {

#define DS_LISTED(name) void add_##name(Command&);
#include "command_list.inc"
#undef DS_LISTED

namespace {

int report(std::string_view message, int status) {
  fmt::print(stderr, "depthscope: {}\n", message);
  return status;
}

// Any other first word is a source, and would be reported as a missing file or a stray option.
void catch_mistyped_command(CLI::App& app, const std::string& word) {
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  std::error_code absent;
  if (word.starts_with('-') || word == "demo" || std::ranges::count(names, word) > 0 ||
      std::filesystem::exists(word, absent))
    return;
  if (const std::string remedy = suggest(word, names); remedy.ends_with('?'))
    throw UsageError(fmt::format("'{}' is neither a command nor a file; {}", word, remedy));
}

Command::Take naming_refusals(const std::string& names, const Command::Take& take) {
  return [=](const std::string& text) {
    try {
      take(text);
    } catch (const UsageError& error) {
      throw UsageError(
          fmt::format("{} {}: {}", names.substr(names.rfind(',') + 1), text, error.what()));
    }
  };
}

}  // namespace

Command Command::subcommand(const std::string& name, const std::string& help) {
  return Command(*app_->add_subcommand(name, help)->allow_extras(false));
}

void Command::option(const std::string& names, const std::string& form, const std::string& help,
                     const Take& take) {
  app_->add_option_function<std::string>(names, naming_refusals(names, take), help)
      ->type_name(form);
}

void Command::option(const std::string& names, const std::string& form, const std::string& help,
                     std::string& text) {
  app_->add_option(names, text, help)->type_name(form);
}

void Command::repeated(const std::string& names, const std::string& form, const std::string& help,
                       std::vector<std::string>& texts) {
  CLI::Option* added = app_->add_option(names, texts, help)->type_name(form);
  if (!added->get_positional()) added->allow_extra_args(false);
}

void Command::repeated(const std::string& names, const std::string& form, const std::string& help,
                       const Take& take) {
  const auto take_each = [take_one = naming_refusals(names, take)](const auto& texts) {
    for (const std::string& text : texts) take_one(text);
  };
  app_->add_option_function<std::vector<std::string>>(names, take_each, help)
      ->type_name(form)
      ->allow_extra_args(false);
}

void Command::choice(const std::string& names, const std::vector<std::string>& choices,
                     const std::string& help, std::string& chosen) {
  app_->add_option(names, chosen, help)->transform(CLI::IsMember(choices, CLI::ignore_case));
}

void Command::flag(const std::string& names, const std::string& help, bool& is_set) {
  app_->add_flag(names, is_set, help);
}

void Command::require(const std::string& name) { app_->get_option(name)->required(); }

void Command::on_run(std::function<void()> run) {
  app_->callback([app = app_, run = std::move(run)] {
    // CLI11 also calls a parent after its subcommand.
    if (app->get_subcommands().empty()) run();
  });
}

void Command::refuse(std::function<void()> say_why) {
  app_->allow_extras();
  on_run(std::move(say_why));
}

namespace {

int parse_and_run(int argc, const char* const* argv) {
  CLI::App app("depthscope: view, tune and process RGB-D streams", "depthscope");
  try {
    app.set_version_flag("--version", "depthscope " DEPTHSCOPE_VERSION);
    app.require_subcommand(0, 1);
    Command program(app);
#define DS_LISTED(name) add_##name(program);
#include "command_list.inc"  // NOLINT(readability-duplicate-include)
#undef DS_LISTED
    // The window's options would be read and then ignored.
    for (CLI::App* command : app.get_subcommands({})) {
      command->preparse_callback([&app, command](size_t /*remaining*/) {
        if (!app.parse_order().empty())
          throw UsageError(fmt::format("put '{}' first, before its options", command->get_name()));
      });
    }
    if (argc > 1) catch_mistyped_command(app, argv[1]);
    app.parse(argc, argv);
    return std::fflush(stdout) == 0 ? 0 : report("standard output could not be written", 1);
  } catch (const CLI::Success& help_or_version) {
    return app.exit(help_or_version);
  } catch (const CLI::ParseError& error) {
    return report(fmt::format("{}; see --help", error.what()), 2);
  } catch (const UsageError& error) {
    return report(error.what(), 2);
  } catch (const std::exception& error) {
    return report(message_of(error), 1);
  }
}

}  // namespace

int run_command_line(int argc, const char* const* argv) {
  const int status = parse_and_run(argc, argv);
  end_background_work();
  return status;
}

}  // namespace depthscope

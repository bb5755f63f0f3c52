#include "app/viewer/state/render_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>

#include "core/error.h"
#include "io/support/lines.h"

namespace depthscope::viewer {
namespace {

[[noreturn]] void fail_to_start_render(int cause) {
  fail("The export cannot be started ({}); use Copy as command",
       std::generic_category().message(cause));
}

// `output` becomes the end of a pipe that has all that it prints.
pid_t spawn_piped(std::vector<std::string> words, int& output) {
  std::vector<char*> arguments(words.size() + 1);
  for (size_t i = 0; i < words.size(); ++i) arguments[i] = words[i].data();
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_start_render(errno);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
  pid_t child = 0;
  const int cause = posix_spawn(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (cause != 0) {
    close(ends[0]);
    fail_to_start_render(cause);
  }
  output = ends[0];
  return child;
}

void read_each_line(int descriptor, const std::function<void(std::string_view)>& take) {
  std::string pending;
  std::array<char, 512> block{};
  while (true) {
    const ssize_t count = read(descriptor, block.data(), block.size());
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return;
    pending.append(block.data(), count);
    for (size_t end = pending.find('\n'); end != std::string::npos; end = pending.find('\n')) {
      take(std::string_view(pending).substr(0, end));
      pending.erase(0, end + 1);
    }
  }
}

}  // namespace

std::vector<std::string> run_render_process(std::vector<std::string> words, Job& job) {
  words.emplace_back("--progress");
  int output = -1;
  const pid_t child = spawn_piped(std::move(words), output);
  std::vector<std::string> warnings;
  std::string last_words;
  {
    // Only until it is waited for, after which its number may be another's.
    const std::stop_callback on_cancel(job.stop_token(), [child] { kill(child, SIGTERM); });
    read_each_line(output, [&](std::string_view line) {
      constexpr std::string_view said = "depthscope: ", warned = "depthscope: warning: ";
      if (const auto share = to_number(line)) {
        job.show_progress(static_cast<float>(*share));
      } else if (line.starts_with(warned)) {
        warnings.emplace_back(line.substr(warned.size()));
      } else if (line.starts_with(said)) {
        last_words = line.substr(said.size());
      }
    });
  }
  close(output);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  if (WIFSIGNALED(status)) fail("The export was ended by signal {}", WTERMSIG(status));
  if (WEXITSTATUS(status) != 0) throw Error(last_words);
  return warnings;
}

}  // namespace depthscope::viewer

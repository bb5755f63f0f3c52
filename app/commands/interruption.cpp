#include "app/commands/interruption.h"

#include <atomic>
#include <csignal>
#include <cstdlib>

namespace depthscope {
namespace {

constexpr int signals[] = {SIGINT, SIGTERM};
std::atomic<int> noted_signal = 0;

void note(int signal) { noted_signal = signal; }

// A signal that the parent chose to ignore stays ignored.
void handle_with(void (*handler)(int)) {
  for (const int signal : signals) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler == SIG_IGN) continue;
    action.sa_handler = handler;
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace

Interruption::Interruption() { handle_with(note); }

Interruption::~Interruption() { handle_with(SIG_DFL); }

bool Interruption::has_come() const { return noted_signal != 0; }

void Interruption::pass_on() const {
  std::raise(noted_signal);
  std::_Exit(128 + noted_signal);
}

}  // namespace depthscope

#include "tests/cuda_shim/fiber.h"

#include <sanitizer/common_interface_defs.h>

namespace depthscope::shim {
namespace {

namespace context = boost::context::detail;

// Room for a sanitizer's report. Only the pages that are touched cost anything.
constexpr size_t stack_bytes = 256 * size_t{1024};

Fiber* running = nullptr;
Fiber* first_idle = nullptr;

}  // namespace

Fiber::Fiber()
    : stack_(std::make_unique_for_overwrite<std::byte[]>(stack_bytes)),
      own_(context::make_fcontext(stack_.get() + stack_bytes, stack_bytes, serve)) {}

void Fiber::start(void (*body)(void*), void* argument) {
  Fiber* fiber = first_idle != nullptr ? first_idle : new Fiber;
  first_idle = fiber->next_idle_;
  fiber->body_ = body;
  fiber->argument_ = argument;
  fiber->resume();
}

Fiber* Fiber::current() { return running; }

void Fiber::resume() {
  running = this;
  void* fake_stack = nullptr;
  __sanitizer_start_switch_fiber(&fake_stack, stack_.get(), stack_bytes);
  own_ = context::jump_fcontext(own_, nullptr).fctx;
  __sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr);
}

void Fiber::suspend() {
  void* fake_stack = nullptr;
  __sanitizer_start_switch_fiber(&fake_stack, caller_stack_, caller_stack_bytes_);
  const context::transfer_t from = context::jump_fcontext(caller_, nullptr);
  arrive(from, fake_stack);
}

void Fiber::arrive(context::transfer_t from, void* fake_stack) {
  __sanitizer_finish_switch_fiber(fake_stack, &caller_stack_, &caller_stack_bytes_);
  caller_ = from.fctx;
}

void Fiber::serve(context::transfer_t from) {
  Fiber* self = running;
  self->arrive(from, nullptr);
  for (;;) {
    self->body_(self->argument_);
    self->next_idle_ = first_idle;
    first_idle = self;
    self->suspend();
  }
}

}  // namespace depthscope::shim

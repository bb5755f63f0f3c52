#pragma once

#include <boost/context/detail/fcontext.hpp>
#include <memory>

namespace depthscope::shim {

// A stack that can be left and taken up again, with AddressSanitizer told of each switch. Fibers
// are pooled and never freed, and are only ever resumed from the thread's own stack.
class Fiber {
 public:
  // Runs body(argument) until it returns or suspends.
  static void start(void (*body)(void*), void* argument);
  static Fiber* current();

  void resume();
  void suspend();

 private:
  Fiber();
  static void serve(boost::context::detail::transfer_t from);
  void arrive(boost::context::detail::transfer_t from, void* fake_stack);

  std::unique_ptr<std::byte[]> stack_;
  boost::context::detail::fcontext_t own_ = nullptr, caller_ = nullptr;
  const void* caller_stack_ = nullptr;
  size_t caller_stack_bytes_ = 0;
  void (*body_)(void*) = nullptr;
  void* argument_ = nullptr;
  Fiber* next_idle_ = nullptr;
};

}  // namespace depthscope::shim

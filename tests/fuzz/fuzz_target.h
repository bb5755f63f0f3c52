#pragma once

#include <cstdint>

#include "io/live/feed.h"

// What each fuzzer defines. Anything but an Error is a finding.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);

namespace depthscope::testing {

template <class Action>
void allowing_errors(const Action& action) {
  try {
    action();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the right answer to bad input
  }
}

// Each byte is read, so that AddressSanitizer sees an image that claims more than it has.
inline void touch(const Frame& frame) {
  static volatile size_t sum = 0;
  for (const StreamImage& image : frame.streams)
    sum = sum + std::string(as_text({image.pixels.data, image.pixels.bytes()})).size();
}

struct DecodingInbox : live::Inbox {
  void deliver(live::Arrival arrival) override {
    allowing_errors([&] { touch(live::decode(std::move(arrival), 0, "-", {}).frame); });
  }
  void wait_for(const std::string& /*reason*/) override {}
};

}  // namespace depthscope::testing

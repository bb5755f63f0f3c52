#pragma once

#include <string>

#include "core/error.h"

namespace depthscope::testing {

// The message of the Error that `action` throws, or "no error".
template <class Action>
std::string error_text(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace depthscope::testing

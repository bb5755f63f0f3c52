#pragma once

#include <dlfcn.h>

#include "core/error.h"

namespace depthscope {

// A library that is too slow to load at every start. It stays loaded. Failures throw Error.
class SharedLibrary {
 public:
  explicit SharedLibrary(const char* file) : handle_(dlopen(file, RTLD_LAZY | RTLD_LOCAL)) {
    if (handle_ == nullptr) fail("a library is missing ({}); install it", dlerror());
  }

  // From the library, or from one that it needs.
  template <class Function>
  [[nodiscard]] Function* find(const char* name) const {
    void* found = dlsym(handle_, name);
    if (found == nullptr) fail("a library lacks {}; install the version built against", name);
    return reinterpret_cast<Function*>(found);
  }

 private:
  void* handle_;
};

// Declares a member that is called like the C function of that name.
// NOLINTBEGIN(bugprone-macro-parentheses): `function` is a name
#define DS_LOADED(library, function) \
  decltype(&::function) function = (library).find<decltype(::function)>(#function)
// NOLINTEND(bugprone-macro-parentheses)

}  // namespace depthscope

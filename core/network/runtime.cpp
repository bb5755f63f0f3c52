#include "core/network/runtime.h"

#include <dlfcn.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <mutex>
#include <span>
#include <vector>

#include "core/error.h"

namespace depthscope::onnx {
namespace {

// That of release 1.12, which has every entry that we use.
constexpr uint32_t api_version = 12;
// Debian's builds, and Microsoft's before 1.19, have their release in their name.
constexpr int newest_release_tried = 32;
constexpr const char* runtime_variable = "DEPTHSCOPE_ONNXRUNTIME";

struct ApiBase {
  void* const* (*get_api)(uint32_t version);
  const char* (*get_version_string)();
};

const ApiBase& base_of(void* api_base) {
  return *reinterpret_cast<const ApiBase* (*)()>(api_base)();
}

void* const* table_of(void* api_base, const std::string& file) {
  const ApiBase& base = base_of(api_base);
  void* const* table = base.get_api(api_version);
  if (table == nullptr)
    fail("{}: ONNX Runtime {} is too old; install 1.{} or later", file, base.get_version_string(),
         api_version);
  return table;
}

std::mutex runtime_mutex;
std::vector<std::string> offered_files;

std::string from_environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::vector<std::string> usual_files() {
  std::vector<std::string> files{"libonnxruntime.so.1", "libonnxruntime.so"};
  for (int release = newest_release_tried; release >= static_cast<int>(api_version); --release)
    files.push_back(fmt::format("libonnxruntime.so.1.{}", release));
  files.insert(files.end(), offered_files.begin(), offered_files.end());
  // Where scripts/setup/onnxruntime.sh puts it.
  std::string data = from_environment("XDG_DATA_HOME");
  if (data.empty()) data = from_environment("HOME") + "/.local/share";
  if (data.starts_with('/')) files.push_back(data + "/depthscope/libonnxruntime.so.1");
  return files;
}

// Null where there is no such file. Throws Error for one that is there and does not work.
const Runtime* open_runtime(const std::string& file) {
  void* library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    const std::string why = dlerror();
    if (why.starts_with(file + ": cannot open shared object file: No such")) return nullptr;
    if (why.find("GLIBCXX_") != std::string::npos || why.find("CXXABI_") != std::string::npos)
      fail(
          "{}: this ONNX Runtime needs a newer C++ library than the program has loaded ({}); put "
          "its own libstdc++.so.6 in LD_PRELOAD, or use the build that "
          "scripts/setup/onnxruntime.sh installs",
          file, why);
    fail(
        "{}: ONNX Runtime cannot be loaded ({}); install it again, as "
        "scripts/setup/onnxruntime.sh does",
        file, why);
  }
  void* api_base = dlsym(library, "OrtGetApiBase");
  if (api_base == nullptr)
    fail("{}: this library is not ONNX Runtime; name libonnxruntime.so in {}", file,
         runtime_variable);
  Dl_info found{};
  // Never freed, as at exit the library's own statics may have gone first.
  return new Runtime(dladdr(api_base, &found) != 0 ? found.dli_fname : file, api_base);
}

const Runtime* find_runtime() {
  if (const std::string named = from_environment(runtime_variable); !named.empty()) {
    if (const Runtime* opened = open_runtime(named)) return opened;
    fail("{}: there is no such library; install ONNX Runtime there, or unset {}", named,
         runtime_variable);
  }
  std::string first_problem;
  for (const std::string& file : usual_files()) {
    try {
      if (const Runtime* opened = open_runtime(file)) return opened;
    } catch (const Error& error) {
      if (first_problem.empty()) first_problem = error.what();
    }
  }
  if (!first_problem.empty()) throw Error(first_problem);
  fail(
      "ONNX Runtime is not installed; run scripts/setup/onnxruntime.sh, install Debian 13's "
      "libonnxruntime1.21, or name its libonnxruntime.so in {}",
      runtime_variable);
}

}  // namespace

Runtime::Runtime(std::string its_file, void* api_base)
    : table_(table_of(api_base, its_file)),
      file(std::move(its_file)),
      version(base_of(api_base).get_version_string()) {
  check(create_env(only_fatal, "depthscope", &environment));
  check(disable_telemetry_events(environment));
  check(create_cpu_memory_info(0, 0, &host_memory));
  check(get_allocator_with_default_options(&allocator));
  char** providers = nullptr;
  int count = 0;
  check(get_available_providers(&providers, &count));
  has_cuda = std::ranges::count(std::span(providers, count),
                                std::string_view("CUDAExecutionProvider")) > 0;
  check(release_available_providers(providers, count));
  // Some builds list CUDA, and leave out the library beside them that does the work.
  std::error_code absent;
  const std::filesystem::path folder = std::filesystem::path(file).parent_path();
  has_cuda = has_cuda && exists(folder / "libonnxruntime_providers_cuda.so", absent);
}

std::string Runtime::problem(Status status) const {
  if (status == nullptr) return {};
  std::string text = get_error_message(status);
  release_status(status);
  std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' '; }, ' ');
  // It names its own source files and functions, which tell a user nothing.
  for (size_t at = 0; (at = text.find(".cc:")) != std::string::npos ||
                      (at = text.find(".h:")) != std::string::npos;) {
    const size_t start = text.rfind(' ', at) + 1, end = text.find(") ", at);
    text.erase(start, (end == std::string::npos ? text.find(' ', at) : end + 2) - start);
  }
  constexpr size_t longest = 300;
  if (text.size() > longest) text.replace(longest, std::string::npos, "…");
  text.erase(text.find_last_not_of(" .") + 1);
  return text.empty() ? "no reason is given" : text;
}

void Runtime::check(Status status) const {
  if (status != nullptr) throw Error(problem(status));
}

const Runtime& runtime() {
  static const Runtime* loaded = nullptr;
  const std::scoped_lock lock(runtime_mutex);
  if (loaded == nullptr) loaded = find_runtime();
  return *loaded;
}

void offer_runtime(const std::string& file) {
  const std::scoped_lock lock(runtime_mutex);
  offered_files.push_back(file);
}

}  // namespace depthscope::onnx

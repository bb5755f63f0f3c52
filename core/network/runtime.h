#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace depthscope::onnx {

// The entries of ONNX Runtime's C interface that we use. The library hands out a table of
// functions that only ever grows, so an entry is known by its position. Its objects are opaque.
class Runtime {
 public:
  using Handle = void*;
  // Null, or what went wrong.
  using Status = struct Failure*;

  // `api_base` is the library's OrtGetApiBase. Throws Error.
  Runtime(std::string its_file, void* api_base);

  // Frees the status, and gives its text on one line. Empty for success.
  [[nodiscard]] std::string problem(Status status) const;
  // Throws that text as an Error.
  void check(Status status) const;

 private:
  template <class Function>
  Function* entry(int position) const {
    return reinterpret_cast<Function*>(table_[position]);
  }

  void* const* table_;

 public:
  std::string file, version;
  bool has_cuda = false;
  Handle environment = nullptr, host_memory = nullptr, allocator = nullptr;

// NOLINTNEXTLINE(bugprone-macro-parentheses): `name` is a name, and `Result` a type
#define DS_ENTRY(position, Result, name, ...) \
  Result (*name)(__VA_ARGS__) = entry<Result(__VA_ARGS__)>(position)
  DS_ENTRY(2, const char*, get_error_message, Status);
  DS_ENTRY(3, Status, create_env, int, const char*, Handle*);
  DS_ENTRY(6, Status, disable_telemetry_events, Handle);
  DS_ENTRY(8, Status, create_session_from_array, Handle, const void*, size_t, Handle, Handle*);
  DS_ENTRY(9, Status, run, Handle, Handle, const char* const*, const Handle*, size_t,
           const char* const*, size_t, Handle*);
  DS_ENTRY(10, Status, create_session_options, Handle*);
  DS_ENTRY(22, Status, set_session_log_severity_level, Handle, int);
  DS_ENTRY(24, Status, set_intra_op_num_threads, Handle, int);
  DS_ENTRY(30, Status, session_get_input_count, Handle, size_t*);
  DS_ENTRY(31, Status, session_get_output_count, Handle, size_t*);
  DS_ENTRY(33, Status, session_get_input_type_info, Handle, size_t, Handle*);
  DS_ENTRY(34, Status, session_get_output_type_info, Handle, size_t, Handle*);
  DS_ENTRY(36, Status, session_get_input_name, Handle, size_t, Handle, char**);
  DS_ENTRY(37, Status, session_get_output_name, Handle, size_t, Handle, char**);
  DS_ENTRY(39, Status, create_run_options, Handle*);
  DS_ENTRY(46, Status, run_options_set_terminate, Handle);
  DS_ENTRY(47, Status, run_options_unset_terminate, Handle);
  DS_ENTRY(49, Status, create_tensor_with_data_as_ort_value, Handle, void*, size_t, const int64_t*,
           size_t, int, Handle*);
  DS_ENTRY(55, Status, cast_type_info_to_tensor_info, Handle, Handle*);
  DS_ENTRY(60, Status, get_tensor_element_type, Handle, int*);
  DS_ENTRY(61, Status, get_dimensions_count, Handle, size_t*);
  DS_ENTRY(62, Status, get_dimensions, Handle, int64_t*, size_t);
  DS_ENTRY(66, Status, get_type_info, Handle, Handle*);
  DS_ENTRY(69, Status, create_cpu_memory_info, int, int, Handle*);
  DS_ENTRY(76, Status, allocator_free, Handle, void*);
  DS_ENTRY(78, Status, get_allocator_with_default_options, Handle*);
  DS_ENTRY(93, void, release_status, Status);
  DS_ENTRY(95, void, release_session, Handle);
  DS_ENTRY(96, void, release_value, Handle);
  DS_ENTRY(97, void, release_run_options, Handle);
  DS_ENTRY(98, void, release_type_info, Handle);
  DS_ENTRY(100, void, release_session_options, Handle);
  DS_ENTRY(125, Status, get_available_providers, char***, int*);
  DS_ENTRY(126, Status, release_available_providers, char**, int);
  DS_ENTRY(130, Status, add_session_config_entry, Handle, const char*, const char*);
  DS_ENTRY(204, Status, session_options_append_execution_provider_cuda_v2, Handle, Handle);
  DS_ENTRY(205, Status, create_cuda_provider_options, Handle*);
  DS_ENTRY(206, Status, update_cuda_provider_options, Handle, const char* const*,
           const char* const*, size_t);
  DS_ENTRY(208, void, release_cuda_provider_options, Handle);
#undef DS_ENTRY
};

// One of the library's objects, with the entry that releases it.
using Owned = std::unique_ptr<void, void (*)(void*)>;

// The library's level of logging at which it prints nothing, as its failures reach us as text.
inline constexpr int only_fatal = 4;

// Loads the library, the first time. Throws Error, which says what to install.
const Runtime& runtime();
// One more file to try, after the usual ones. It is for the Python package, never for a preset.
void offer_runtime(const std::string& file);

}  // namespace depthscope::onnx

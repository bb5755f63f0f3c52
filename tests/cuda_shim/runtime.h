#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <mutex>

#include "tests/cuda_shim/stand_in.h"

// What the files of the stand-in runtime share.
namespace depthscope::shim {

struct Refusal {
  cudaError_t status;
  std::string reason;
};

// Refuses the present call, or faults the present piece of queued work.
void require(bool rule_holds, const char* reason, cudaError_t status = cudaErrorInvalidValue);

// Each is the body of a runtime call. A query needs no device, and releasing works even after a
// fault, since the process could not otherwise show that it lets go of everything.
cudaError_t query(const std::function<void()>& body);
cudaError_t call(const std::function<void()>& body);
cudaError_t release(const std::function<void()>& body);

std::recursive_mutex& runtime_mutex();
Counts& tally();
bool has_faulted();
void fault(const Refusal& refusal);

using Work = std::function<void()>;
void enqueue(cudaStream_t stream, Work work);
Work memset_work(void* memory, int value, size_t bytes);
void drain_all_streams();
// Runs the stream's work until `is_done`, or until there is none left.
void drain_until(cudaStream_t stream, const std::function<bool()>& is_done);

void copy_rows(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t row_bytes,
               size_t rows);

// Device memory is poisoned for AddressSanitizer, except while one of these lives.
struct DeviceAccess {
  DeviceAccess();
  ~DeviceAccess();
  DeviceAccess(const DeviceAccess&) = delete;
  DeviceAccess& operator=(const DeviceAccess&) = delete;
};

// Whether a live graph's kernel has this value among its arguments.
bool is_held_by_graph(uint64_t handle);

}  // namespace depthscope::shim

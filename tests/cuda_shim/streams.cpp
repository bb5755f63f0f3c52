// Streams and events.

#include "tests/cuda_shim/streams.h"

#include <chrono>
#include <set>

namespace depthscope::shim {
namespace {

// One recording of an event.
struct Moment {
  cudaStream_t stream = nullptr;
  bool has_happened = false;
  std::chrono::steady_clock::time_point time;

  void await() const {
    if (!has_happened) drain_until(stream, [this] { return has_happened; });
  }
};

std::set<cudaStream_t> streams;

void require_stream(cudaStream_t stream) {
  require(streams.contains(stream), "the default stream, or one that was destroyed",
          cudaErrorInvalidResourceHandle);
}

void drain(cudaStream_t stream) {
  drain_until(stream, [] { return false; });
}

}  // namespace

Node plain_node(Work work) {
  return {.issue = [work = std::move(work)](cudaStream_t) { return work; }};
}

void enqueue(cudaStream_t stream, const Node& node) {
  require_stream(stream);
  stream->queue.push_back(node.issue(stream));
}

void enqueue(cudaStream_t stream, Work work) { enqueue(stream, plain_node(std::move(work))); }

void drain_until(cudaStream_t stream, const std::function<bool()>& is_done) {
  if (!streams.contains(stream)) return;
  require(!stream->is_running, "streams that wait for each other", cudaErrorLaunchTimeout);
  const DeviceAccess access;
  stream->is_running = true;
  while (!stream->queue.empty() && !is_done()) {
    const Work work = std::move(stream->queue.front());
    stream->queue.pop_front();
    try {
      if (!has_faulted()) work();
    } catch (const Refusal& refusal) {
      fault(refusal);
    }
  }
  stream->is_running = false;
}

void drain_all_streams() {
  for (cudaStream_t stream : streams) drain(stream);
}

}  // namespace depthscope::shim

using namespace depthscope::shim;

struct CUevent_st {  // NOLINT(readability-identifier-naming)
  bool is_timed = false;
  bool sleeps = false;
  std::shared_ptr<Moment> last;
};

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return call([&] {
    require(flags == cudaStreamNonBlocking, "a stream that is ordered with the default one");
    *stream = *streams.insert(new CUstream_st).first;
    ++tally().live_objects;
  });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return release([&] {
    require_stream(stream);
    drain(stream);
    streams.erase(stream);
    delete stream;
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return call([&] {
    require_stream(stream);
    if (!stream->queue.empty()) ++tally().spins;
    drain(stream);
  });
}

cudaError_t cudaDeviceSynchronize() {
  return call([&] {
    for (cudaStream_t stream : streams) drain(stream);
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return call([&] {
    *event = new CUevent_st{.is_timed = (flags & cudaEventDisableTiming) == 0,
                            .sleeps = (flags & cudaEventBlockingSync) != 0};
    ++tally().live_objects;
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return release([&] { delete event; });
}

Node depthscope::shim::event_node(cudaEvent_t event) {
  const auto issue = [event](cudaStream_t on) -> Work {
    event->last = std::make_shared<Moment>(Moment{on});
    return [moment = event->last] {
      moment->has_happened = true;
      moment->time = std::chrono::steady_clock::now();
    };
  };
  return {Node::Type::event, issue};
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return call([&] { enqueue(stream, event_node(event)); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return call([&] {
    require_stream(stream);
    if (event->last) enqueue(stream, [moment = event->last] { moment->await(); });
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return call([&] {
    if (!event->last || event->last->has_happened) return;
    if (!event->sleeps) ++tally().spins;
    event->last->await();
  });
}

// The work gets done just after each first asking, so a caller sees both answers.
cudaError_t cudaEventQuery(cudaEvent_t event) {
  bool was_pending = false;
  const cudaError_t status = call([&] {
    was_pending = event->last && !event->last->has_happened;
    if (was_pending) event->last->await();
  });
  return status == cudaSuccess && was_pending ? cudaErrorNotReady : status;
}

cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end) {
  return call([&] {
    for (cudaEvent_t event : {start, end}) {
      require(event->is_timed && event->last, "an event without a time",
              cudaErrorInvalidResourceHandle);
      require(event->last->has_happened, "the time of an event yet to come", cudaErrorNotReady);
    }
    *ms = std::chrono::duration<float, std::milli>(end->last->time - start->last->time).count();
  });
}

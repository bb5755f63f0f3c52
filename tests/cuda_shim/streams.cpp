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

void require_not_capturing(cudaStream_t stream) {
  require(!is_capturing(stream), "a call that cannot be captured",
          cudaErrorStreamCaptureUnsupported);
}

void drain(cudaStream_t stream) {
  drain_until(stream, [] { return false; });
}

}  // namespace

void enqueue(cudaStream_t stream, Node node) {
  if (is_capturing(stream)) {
    stream->capture->nodes.push_back(std::move(node));
  } else {
    stream->queue.push_back(node.issue(stream));
  }
}

void enqueue(cudaStream_t stream, Work work) {
  enqueue(stream, Node{.issue = [work = std::move(work)](cudaStream_t) { return work; }});
}

bool is_capturing(cudaStream_t stream) {
  require_stream(stream);
  return stream->capture != nullptr;
}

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
    require_not_capturing(stream);
    drain(stream);
    streams.erase(stream);
    delete stream;
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return call([&] {
    require_not_capturing(stream);
    drain(stream);
  });
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return call([&] {
    *event = new CUevent_st{.is_timed = (flags & cudaEventDisableTiming) == 0};
    ++tally().live_objects;
  });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return release([&] { delete event; });
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return call([&] {
    require(is_capturing(stream) == (flags == cudaEventRecordExternal),
            "an event is recorded as external exactly when it is captured");
    const auto issue = [event](cudaStream_t on) -> Work {
      event->last = std::make_shared<Moment>(Moment{on});
      return [moment = event->last] {
        moment->has_happened = true;
        moment->time = std::chrono::steady_clock::now();
      };
    };
    enqueue(stream, Node{Node::Type::event, issue});
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned /*flags*/) {
  return call([&] {
    require_not_capturing(stream);
    if (event->last) enqueue(stream, [moment = event->last] { moment->await(); });
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return call([&] {
    if (event->last) event->last->await();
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

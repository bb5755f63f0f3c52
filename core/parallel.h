#pragma once

namespace depthscope {

// Call before any parallel work starts. 0 means every core that the process may use.
void set_thread_count(int threads);
int thread_count();

namespace detail {
void parallel_for(int count, void (*call)(const void* body, int index, int worker),
                  const void* body);
}  // namespace detail

// Calls body(index, worker) for each index below `count`, and returns when all are done. `worker`
// is below thread_count(), and no two running calls of one loop share it, so it can pick scratch
// memory. Allocates nothing.
template <class Body>
void parallel_for(int count, const Body& body) {
  detail::parallel_for(
      count,
      [](const void* b, int index, int worker) { (*static_cast<const Body*>(b))(index, worker); },
      &body);
}

}  // namespace depthscope

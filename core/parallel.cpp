#include "core/parallel.h"

#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <pthread.h>

#include <algorithm>
#include <atomic>
#include <future>
#include <vector>

namespace depthscope {
namespace {

std::atomic<int> chosen_threads = 0;

// A forked child has none of the pool's threads, and perhaps one of their locks, so it works alone.
bool is_forked = false;
[[maybe_unused]] const int fork_watch = pthread_atfork(nullptr, nullptr, [] { is_forked = true; });

template <class Work>
void run_workers(int workers, const Work& work) {
#ifdef __SANITIZE_THREAD__
  // ThreadSanitizer cannot see the pool's own synchronisation and would report false races.
  std::vector<std::future<void>> others;
  for (int worker = 1; worker < workers; ++worker)
    others.push_back(std::async(std::launch::async, work, worker));
  work(0);
  for (auto& other : others) other.get();
#else
  tbb::parallel_for(0, workers, work, tbb::simple_partitioner());
#endif
}

}  // namespace

void set_thread_count(int threads) { chosen_threads = threads; }

int thread_count() {
  if (is_forked) return 1;
  static const int cores = tbb::info::default_concurrency();
  const int chosen = chosen_threads;
  return chosen > 0 ? chosen : cores;
}

void detail::parallel_for(int count, void (*call)(const void*, int, int), const void* body) {
  std::atomic<int> next = 0;
  const auto work = [&](int worker) {
    for (int index = next++; index < count; index = next++) call(body, index, worker);
  };
  const int workers = std::min(count, thread_count());
  if (workers > 1) {
    run_workers(workers, work);
  } else {
    work(0);
  }
}

}  // namespace depthscope

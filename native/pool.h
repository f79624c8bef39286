#pragma once

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace counterweight {

// Threads that help one JavaScript thread. They start at the first call that wants them, sleep between calls, and
// are joined when their environment ends. Nothing is shared between environments, so worker threads cannot collide.
class Pool {
 public:
  // `thread` is below the `threads` given to `run`, and indexes per-thread scratch space.
  using Task = std::function<void(size_t task, int thread)>;

  ~Pool();

  // From now on, no more threads work than `*allowance`, which another thread may change at any moment. Once it is 0,
  // `run` throws in place of starting a further task.
  void obey(const std::atomic<int32_t>* allowance) { allowance_ = allowance; }

  // Runs tasks 0 to count - 1, handed out in order, on the caller and up to threads - 1 helpers.
  // Rethrows the first exception. A task must not call `run`.
  void run(size_t count, int threads, const Task& task);

 private:
  void help(int thread);
  void drain(int thread);
  bool mayWork(int thread) const;

  std::vector<std::thread> helpers_;
  std::mutex mutex_;
  std::condition_variable wake_;
  std::condition_variable finished_;
  std::atomic<size_t> generation_{0};
  std::atomic<size_t> next_{0};
  std::atomic<int> working_{0};
  const Task* task_ = nullptr;  // Null once the job is closed to helpers that wake late.
  size_t count_ = 0;
  int threads_ = 0;
  bool stopping_ = false;
  std::exception_ptr error_;
  const std::atomic<int32_t>* allowance_ = nullptr;
};

}  // namespace counterweight

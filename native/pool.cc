#include "pool.h"

#include <algorithm>
#include <chrono>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace counterweight {
namespace {

// A kernel's phases follow each other closely, and waking a sleeping thread costs more than this short wait.
template <class Done>
void spinBriefly(Done done) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::microseconds(200);
  while (!done() && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
}

}  // namespace

Pool::~Pool() {
  {
    std::lock_guard lock(mutex_);
    stopping_ = true;
    generation_++;
  }
  wake_.notify_all();
  for (std::thread& helper : helpers_) helper.join();
}

bool Pool::mayWork(int thread) const {
  if (allowance_ == nullptr) return true;
  const int32_t allowed = allowance_->load(std::memory_order_relaxed);
  if (allowed <= 0) throw std::runtime_error("the call was stopped");
  return thread < allowed;
}

void Pool::run(size_t count, int threads, const Task& task) {
  threads = static_cast<int>(std::min<size_t>(threads, count));
  if (threads <= 1 || !mayWork(1)) {
    for (size_t index = 0; index < count && mayWork(0); index++) task(index, 0);
    return;
  }
  try {
    for (int thread = static_cast<int>(helpers_.size()) + 1; thread < threads; thread++) {
      helpers_.emplace_back(&Pool::help, this, thread);
    }
  } catch (const std::system_error&) {
    // The system allows no more threads. Those that exist do the work.
  }

  std::unique_lock lock(mutex_);
  task_ = &task;
  count_ = count;
  threads_ = threads;
  next_ = 0;
  generation_++;
  lock.unlock();
  wake_.notify_all();

  drain(0);
  spinBriefly([&] { return working_ == 0; });
  lock.lock();
  finished_.wait(lock, [&] { return working_ == 0; });
  task_ = nullptr;
  if (error_) std::rethrow_exception(std::exchange(error_, nullptr));
}

void Pool::help(int thread) {
  for (size_t seen = 0;;) {
    spinBriefly([&] { return generation_ != seen; });
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [&] { return generation_ != seen; });
    if (stopping_) return;
    seen = generation_;
    if (task_ == nullptr || thread >= threads_) continue;
    working_++;
    lock.unlock();
    drain(thread);
    lock.lock();
    if (--working_ == 0) finished_.notify_one();
  }
}

void Pool::drain(int thread) {
  try {
    for (size_t index; mayWork(thread) && (index = next_++) < count_;) (*task_)(index, thread);
  } catch (...) {
    next_ = count_;
    std::lock_guard lock(mutex_);
    if (!error_) error_ = std::current_exception();
  }
}

}  // namespace counterweight

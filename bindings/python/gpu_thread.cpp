#include "bindings/python/gpu_thread.hpp"

#include <unistd.h>

#include <atomic>
#include <map>
#include <thread>

namespace glbeam::python {
namespace {

std::atomic<pid_t> process_of_threads = 0;

}  // namespace

GpuThread& GpuThread::of(int device) {
  if (lost_in_fork()) {
    throw std::runtime_error("OpenGL does not survive a fork; start processes with the 'spawn' method");
  }
  static std::mutex mutex;
  static auto* threads = new std::map<int, GpuThread*>;
  const std::scoped_lock lock(mutex);
  process_of_threads = getpid();
  GpuThread*& thread = (*threads)[device];
  if (thread == nullptr) thread = new GpuThread(device);
  return *thread;
}

bool GpuThread::lost_in_fork() { return process_of_threads != 0 && process_of_threads != getpid(); }

GpuThread::GpuThread(int device) : device_(device) { std::thread(&GpuThread::serve, this).detach(); }

std::future<void> GpuThread::submit(std::function<void(HeadlessGpu&)> job) {
  const std::scoped_lock lock(mutex_);
  jobs_.emplace_back([this, job = std::move(job)] {
    if (!gpu_) gpu_.emplace(device_, program_folders());
    job(*gpu_);
  });
  arrived_.notify_one();
  return jobs_.back().get_future();
}

void GpuThread::serve() {
  while (true) {
    std::unique_lock lock(mutex_);
    arrived_.wait(lock, [&] { return !jobs_.empty(); });
    std::packaged_task<void()> job = std::move(jobs_.front());
    jobs_.pop_front();
    lock.unlock();
    job();
  }
}

}  // namespace glbeam::python

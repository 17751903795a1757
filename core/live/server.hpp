#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <thread>

#include "core/live/controls.hpp"
#include "core/live/recorder.hpp"
#include "core/live/setup.hpp"
#include "core/pipeline/gl_thread.hpp"
#include "core/viewer/live_frames.hpp"

namespace glbeam::live {

struct Peer;
class Processor;
struct Frame;

struct ServerOptions {
  std::string name;
  Precision precision = Precision::fast;
  Algorithm algorithm = Algorithm::direct;
  Surroundings surroundings;
  std::function<void(std::string_view)>
      log;  ///< For the start, faults and refusals. Called on any thread; may be empty.
  /// Set if a window shows the controls. Called on any thread when the status or those change.
  std::function<void()> on_change;
  /// Set if a window shows the frames; only then is there a ring. Called on the GL thread, and must not wait.
  std::function<void(LiveFrames)> on_frame;
};

struct ServerStatus {
  std::size_t clients = 0;
  std::size_t frames = 0;  ///< Processed so far.
  std::string scheme;      ///< Of the latest.
  std::string fault;       ///< The latest since that frame.
  std::string shader_error;
  std::vector<std::string> warnings;  ///< The latest about frames, which they name.
};

/// Answers clients on a thread of its own, which never waits for the GPU, and beamforms their frames in order
/// on a GL thread that does nothing else.
class Server {
 public:
  /// Throws an InputError if the name is taken. The GL thread must outlive it.
  Server(GlThread& gl_thread, ServerOptions options);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  /// Releases the clients first. One that had frames queued is told that they were not processed.
  ~Server();

  [[nodiscard]] const std::string& name() const { return options_.name; }
  [[nodiscard]] ServerStatus status() const;
  [[nodiscard]] Controls& controls() { return controls_; }
  [[nodiscard]] Recorder& recorder() { return recorder_; }

 private:
  using PeerPointer = std::shared_ptr<Peer>;

  void listen();
  void admit(std::vector<PeerPointer>& peers);
  /// False once the client has gone.
  bool attend(const PeerPointer& peer);
  void check(Peer& peer, const Request& request);
  void queue_frame(const PeerPointer& peer, const Request& request, const Descriptor& memory);
  void queue_fetch(const PeerPointer& peer, const Request& request, const Descriptor& memory);
  /// Runs `work` on the GL thread, then frees the slot and replies.
  void queue(const PeerPointer& peer, Reply reply, std::function<void(Reply&)> work);
  void report(const std::function<void(ServerStatus&)>& change);
  void show_error(const std::string& fault);
  // On the GL thread.
  void process(const Frame& frame);
  void reload_shaders(gl::Programs& programs);
  void pass_on_warnings();

  /// Has that done for the last frames, after which no work may come. False if none are owed.
  bool chase_warnings();

  GlThread& gl_thread_;
  ServerOptions options_;
  Budget budget_;
  Descriptor listener_;
  Descriptor wake_event_ = create_event();
  Controls controls_;
  Recorder recorder_;
  std::unique_ptr<Processor> processor_;                     ///< Only the GL thread touches it.
  Ring ring_;                                                ///< The same.
  std::chrono::steady_clock::time_point next_shader_check_;  ///< The same.
  std::shared_ptr<std::atomic<int>> queued_ = std::make_shared<std::atomic<int>>(0);
  std::vector<std::weak_ptr<Peer>> admitted_;  ///< Those that are connected or have work queued.
  std::size_t peers_met_ = 0;
  std::size_t frames_queued_ = 0;
  std::atomic<std::size_t> frames_warned_of_ = 0;
  std::chrono::steady_clock::time_point last_queued_;
  mutable std::mutex mutex_;
  ServerStatus status_;
  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

}  // namespace glbeam::live

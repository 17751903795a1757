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
class Stream;

struct ServerOptions {
  std::string name;
  /// It was started by its client, and has ended once that has left, or has not come within a minute.
  bool is_private = false;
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
  std::string recording_extension = ".bp";  ///< What suits the latest frame.
  bool ended = false;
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
  /// For ever, unless it is private.
  void wait_until_ended() const { ended_.wait(false); }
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
  void check_stream(Peer& peer, const Request& request, const Descriptor& memory);
  void queue_push(const PeerPointer& peer, const Request& request, const Descriptor& memory);
  void queue_question(const PeerPointer& peer, const Request& request, const Descriptor& memory);
  /// As `queue`, for the client's stream. `work` gives the reply's text, or new memory for its images.
  void on_stream(const PeerPointer& peer, const Request& request, const Reply& reply,
                 std::function<std::string(Stream&, Descriptor& images)> work);
  void report(const std::function<void(ServerStatus&)>& change);
  void show_error(const std::string& fault);
  // On the GL thread.
  void process(const Frame& frame);
  void process(Stream& stream, const Frame& push);
  /// For the recorders and the ring. Null without a window.
  std::shared_ptr<Clip> keep_frames(Stream& stream, const Span& frames, std::size_t client);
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
  std::vector<std::byte> stream_frame_;                      ///< The same.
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
  std::atomic<bool> ended_ = false;
  std::thread thread_;
};

}  // namespace glbeam::live

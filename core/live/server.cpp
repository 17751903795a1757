// Listening to clients. server_work.cpp and server_streams.cpp have what their requests lead to.
#include "core/live/server.hpp"

#include <cstring>
#include <system_error>

#include "core/live/peer.hpp"
#include "core/live/processor.hpp"
#include "core/os/process.hpp"

namespace glbeam::live {
namespace {

constexpr std::size_t most_peers = 32;
static_assert(most_peers + 2 <= max_watched);

/// Clients write the controls without a word, so a window has to look.
constexpr int controls_interval_ms = 100;

constexpr std::chrono::minutes longest_wait_for_own_client(1);

Descriptor listener_for(const std::string& name) {
  Descriptor listener = listen_as(name.c_str());
  if (listener) return listener;
  if (errno == EADDRINUSE) {
    throw InputError("a server named '{}' is running already; set GLBEAM_SERVER to start another", name);
  }
  if (errno == ENAMETOOLONG) throw InputError("GLBEAM_SERVER may have at most {} bytes", max_server_name);
  throw std::system_error(errno, std::generic_category(), "cannot listen for clients");
}

}  // namespace

Server::Server(GlThread& gl_thread, ServerOptions options)
    : gl_thread_(gl_thread),
      options_(std::move(options)),
      budget_(gl_thread.device().limits, options_.precision, options_.algorithm),
      listener_(listener_for(options_.name)),
      ring_(os::physical_memory() / 16) {
  if (!wake_event_) throw std::system_error(errno, std::generic_category(), "cannot start the server");
  gl_thread_
      .post([this](gl::Programs& programs) { processor_ = std::make_unique<Processor>(programs, budget_); })
      .get();
  thread_ = std::thread([this] { listen(); });
  if (options_.log) options_.log(fmt::format("serving as '{}'", options_.name));
}

Server::~Server() {
  stopping_ = true;
  signal_event(wake_event_);
  thread_.join();
  gl_thread_.post([this](gl::Programs& /*programs*/) { processor_.reset(); }).wait();
}

ServerStatus Server::status() const {
  const std::scoped_lock lock(mutex_);
  return status_;
}

void Server::report(const std::function<void(ServerStatus&)>& change) {
  {
    const std::scoped_lock lock(mutex_);
    change(status_);
  }
  if (options_.on_change) options_.on_change();
}

void Server::show_error(const std::string& fault) {
  if (options_.log) options_.log(fault);
  report([&](ServerStatus& status) { status.fault = fault; });
}

void Server::listen() {
  std::vector<PeerPointer> peers;
  ControlValues shown{};
  const auto latest_arrival = std::chrono::steady_clock::now() + longest_wait_for_own_client;
  while (!stopping_) {
    std::vector<int> watched{wake_event_.number(), listener_.number()};
    for (const PeerPointer& peer : peers) watched.push_back(peer->socket.number());
    const bool looks_again =
        chase_warnings() || (peers.empty() ? options_.is_private : options_.on_change != nullptr);
    wait_for_any(watched, looks_again ? controls_interval_ms : -1);

    const auto has_left = [&](const PeerPointer& peer) {
      if (attend(peer)) return false;
      gl_thread_.post([this, client = peer->number](gl::Programs& /*programs*/) {
        processor_->end_stream(client);
        pass_on_warnings();
      });
      return true;
    };
    if (std::erase_if(peers, has_left) > 0 && peers.empty()) controls_.deactivate();
    admit(peers);
    if (options_.is_private && peers.empty() &&
        (peers_met_ > 0 || std::chrono::steady_clock::now() > latest_arrival)) {
      break;
    }
    const ControlValues before = std::exchange(shown, controls_.read());
    if (peers.size() != status().clients || std::memcmp(&before, &shown, sizeof shown) != 0) {
      report([&](ServerStatus& status) { status.clients = peers.size(); });
    }
  }
  listener_ = Descriptor();
  for (const PeerPointer& peer : peers) hang_up(peer->socket);
  if (stopping_) return;
  report([](ServerStatus& status) { status.ended = true; });
  ended_ = true;
  ended_.notify_all();
}

void Server::admit(std::vector<PeerPointer>& peers) {
  Descriptor socket = accept_client(listener_);
  if (!socket) return;
  const auto peer = std::make_shared<Peer>();
  peer->socket = std::move(socket);
  peer->number = peers_met_++;
  std::erase_if(admitted_, [](const auto& each) { return each.expired(); });
  if (admitted_.size() >= most_peers) {
    return peer->reply({.kind = Reply::Kind::welcome, .error = BeamformerLibErrorKind_WorkQueueFull});
  }
  peer->reply({.kind = Reply::Kind::welcome,
               .frame_bytes = budget_.frame_bytes,
               .image_bytes = budget_.history_bytes},
              controls_.memory());
  admitted_.push_back(peer);
  peers.push_back(peer);
}

bool Server::attend(const PeerPointer& peer) try {
  Request request{};
  Descriptor memory;
  const Received received =
      receive_message(peer->socket, std::as_writable_bytes(std::span(&request, 1)), memory);
  if (received == Received::wrong_size) throw InputError("its message has the wrong size");
  if (received != Received::message) return received == Received::nothing;
  if (request.block >= peer->setups.size()) throw InputError("there is no block {}", request.block);
  switch (request.kind) {
    case Request::Kind::check:
      check(*peer, request);
      return true;
    case Request::Kind::frame:
      queue_frame(peer, request, memory);
      return true;
    case Request::Kind::images:
    case Request::Kind::own_image:
    case Request::Kind::timings:
      queue_fetch(peer, request, memory);
      return true;
    case Request::Kind::options:
    case Request::Kind::describe:
      check_stream(*peer, request, memory);
      return true;
    case Request::Kind::push:
      queue_push(peer, request, memory);
      return true;
    case Request::Kind::get:
    case Request::Kind::read:
    case Request::Kind::notes:
    case Request::Kind::record:
      queue_question(peer, request, memory);
      return true;
  }
  throw InputError("its request is unknown");
} catch (const std::exception& error) {
  hang_up(peer->socket);
  show_error(fmt::format("dropped a client: {}", error.what()));
  return false;
}

}  // namespace glbeam::live

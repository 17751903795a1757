// What a client's requests lead to.
#include <algorithm>
#include <cstring>

#include "core/live/peer.hpp"
#include "core/live/processor.hpp"
#include "core/live/server.hpp"

namespace glbeam::live {
namespace {

void refuse(Reply& reply, ErrorKind error, std::string_view cause) {
  reply.error = error;
  cause.copy(reply.cause, sizeof reply.cause - 1);
}

}  // namespace

void Server::check(Peer& peer, const Request& request) {
  Reply reply{.kind = Reply::Kind::checked};
  std::shared_ptr<const Setup>& setup = peer.setups.at(request.block);
  try {
    setup = std::make_shared<Setup>(
        check_block(std::as_bytes(std::span(&request.contents, 1)), budget_, options_.surroundings));
    reply.frame_bytes = setup->acquisition.raw.frame_bytes();
    reply.image_bytes = setup->image_bytes;
  } catch (const Refusal& refusal) {
    setup.reset();
    refuse(reply, refusal.kind, refusal.what());
    // A client may set a block's parameters first, and create its filters next.
    if (refusal.kind != BeamformerLibErrorKind_InvalidFilterKind) {
      show_error(fmt::format("refused block {}: {}", request.block, refusal.what()));
    }
  }
  peer.reply(reply);
}

void Server::pass_on_warnings() {
  const std::vector<std::string> warnings = processor_->take_warnings();
  if (warnings.empty()) return;
  if (options_.log) {
    for (const std::string& warning : warnings) options_.log("warning: " + warning);
  }
  report([&](ServerStatus& status) { status.warnings = warnings; });
}

bool Server::chase_warnings() {
  if (frames_warned_of_ == frames_queued_) return false;
  const auto now = std::chrono::steady_clock::now();
  if (now - last_queued_ < std::chrono::milliseconds(50)) return true;
  last_queued_ = now;
  gl_thread_.post([this, queued = frames_queued_](gl::Programs& /*programs*/) {
    pass_on_warnings();
    if (!processor_->owes_warnings()) frames_warned_of_ = queued;
  });
  return true;
}

void Server::reload_shaders(gl::Programs& programs) {
  const auto now = std::chrono::steady_clock::now();
  if (now < next_shader_check_) return;
  next_shader_check_ = now + std::chrono::milliseconds(250);
  const std::string before = programs.reload_error();
  programs.reload();
  if (const std::string& error = programs.reload_error(); !error.empty() && error != before)
    show_error(error);
  report([&](ServerStatus& status) { status.shader_error = programs.reload_error(); });
}

void Server::queue(const PeerPointer& peer, Reply reply, std::function<void(Reply&)> work) {
  ++*queued_;
  gl_thread_.post([this, peer, reply, work = std::move(work)](gl::Programs& programs) mutable {
    if (stopping_) return;
    try {
      reload_shaders(programs);
      work(reply);
      pass_on_warnings();
    } catch (const Refusal& refusal) {
      refuse(reply, refusal.kind, refusal.what());
    } catch (const std::exception& error) {
      refuse(reply, BeamformerLibErrorKind_ComputeFailed, error.what());
      show_error(error.what());
    }
    --*queued_;
    peer->slots.at(reply.slot).busy = false;
    if (!stopping_) peer->reply(reply);
  });
}

void Server::queue_frame(const PeerPointer& peer, const Request& request, const Descriptor& memory) {
  const std::shared_ptr<const Setup>& setup = peer->setups.at(request.block);
  if (!setup || request.bytes != setup->acquisition.raw.frame_bytes() || request.slot >= frame_slots ||
      request.tag >= plane_tag_count) {
    throw InputError("its frame does not suit block {}", request.block);
  }
  const Frame frame{setup,         peer->occupy(request.slot, request.bytes, memory),
                    request.block, request.tag,
                    peer->number,  std::chrono::steady_clock::now()};
  ++frames_queued_;
  last_queued_ = frame.arrived;
  queue(peer, {.kind = Reply::Kind::frame_done, .slot = request.slot},
        [this, frame](Reply& /*reply*/) { process(frame); });
}

void Server::process(const Frame& frame) {
  recorder_.add(frame.setup, frame.samples, static_cast<int>(frame.block));
  std::future<std::shared_ptr<Clip>> clip;
  if (options_.on_frame) {
    // Beside the upload, which copies the same samples.
    clip = std::async(std::launch::async, [&] {
      return ring_.add(frame.setup, static_cast<int>(frame.block * plane_tag_count + frame.tag),
                       frame.samples);
    });
  }
  // An accepted frame is never cancelled, unless the server ends.
  auto processed = processor_->process(frame, [&](double /*done*/) { return !stopping_; });
  if (!processed) return;
  for (const std::string& note : processed->notes) {
    if (options_.log) options_.log("note: " + note);
  }
  if (options_.on_frame) {
    const std::shared_ptr<Clip> frames = clip.get();
    options_.on_frame({.number = processed->number,
                       .tag = static_cast<PlaneTag>(frame.tag),
                       .source = frames,
                       .run = frames->place().run,
                       .frames_before = frames->place().frames_before,
                       .settings = frame.setup->settings.beamform,
                       .shape = processed->shape,
                       .algorithm = processed->algorithm,
                       .image = processed->image,
                       .image_done = std::make_shared<gl::Fence>(std::move(processed->done)),
                       .passes = processor_->earlier_passes(),
                       .server_bytes = processor_->gpu_bytes(),
                       .queued = queued_});
  }
  report([&](ServerStatus& status) {
    ++status.frames;
    status.scheme = frame.setup->acquisition.scheme;
    status.recording_extension = recording_extension(*frame.setup);
    status.fault.clear();
  });
}

void Server::queue_fetch(const PeerPointer& peer, const Request& request, const Descriptor& memory) {
  if (request.slot != result_slot ||
      (request.kind == Request::Kind::timings && request.bytes != sizeof(BeamformerComputeStatsTable))) {
    throw InputError("it has no place for the result");
  }
  const std::span<std::byte> out = peer->occupy(result_slot, request.bytes, memory);
  queue(peer, {.kind = Reply::Kind::result, .slot = result_slot},
        [this, out, kind = request.kind, count = request.count, client = peer->number](Reply& reply) {
          if (kind == Request::Kind::timings) {
            const BeamformerComputeStatsTable table = processor_->timings();
            std::memcpy(out.data(), &table, out.size());
            reply.image_bytes = out.size();
          } else {
            const History& history = processor_->history();
            reply.image_bytes = kind == Request::Kind::images ? history.copy_latest(count, out)
                                                              : history.copy_latest_from(client, out);
          }
        });
}

}  // namespace glbeam::live

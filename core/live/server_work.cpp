// What a client's requests lead to.
#include <algorithm>
#include <cstring>

#include "core/live/peer.hpp"
#include "core/live/processor.hpp"
#include "core/live/server.hpp"
#include "core/runner/runner.hpp"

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
    setup = std::make_shared<Setup>(check_block(std::as_bytes(std::span(&request.contents, 1)), budget_));
    reply.frame_bytes = setup->acquisition.raw.frame_bytes();
    reply.image_bytes = setup->image_bytes;
  } catch (const Refusal& refusal) {
    setup.reset();
    refuse(reply, refusal.kind, refusal.what());
    // A client may set a block's parameters first, and create its filters next.
    if (refusal.kind != BeamformerLibErrorKind_InvalidFilterKind) {
      complain(fmt::format("refused block {}: {}", request.block, refusal.what()));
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
  runner_.post("", [this, queued = frames_queued_](Workbench& /*bench*/) {
    pass_on_warnings();
    if (!processor_->owes_warnings()) frames_warned_of_ = queued;
  });
  return true;
}

void Server::queue(const PeerPointer& peer, Reply reply, std::function<void(Workbench&, Reply&)> work) {
  runner_.post("Beamforming", [this, peer, reply, work = std::move(work)](Workbench& bench) mutable {
    if (stopping_) return;
    try {
      work(bench, reply);
      pass_on_warnings();
    } catch (const Refusal& refusal) {
      refuse(reply, refusal.kind, refusal.what());
    } catch (const std::exception& error) {
      refuse(reply, BeamformerLibErrorKind_ComputeFailed, error.what());
      complain(error.what());
    }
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
        [this, frame](Workbench& bench, Reply&) {
          recorder_.add(frame.setup->description, frame.samples);
          // An accepted frame is never cancelled, unless the server ends.
          const auto image = processor_->process(frame, [&](double done) {
            bench.progress(done);
            return !stopping_;
          });
          if (!image) return;
          if (options_.on_change)
            bench.publish(static_cast<PlaneTag>(frame.tag), {*image}, processor_->passes());
          report([&](ServerStatus& status) {
            ++status.frames;
            status.scheme = frame.setup->acquisition.scheme;
            status.fault.clear();
          });
        });
}

void Server::queue_fetch(const PeerPointer& peer, const Request& request, const Descriptor& memory) {
  if (request.slot != result_slot ||
      (request.kind == Request::Kind::timings && request.bytes != sizeof(BeamformerComputeStatsTable))) {
    throw InputError("it has no place for the result");
  }
  const std::span<std::byte> out = peer->occupy(result_slot, request.bytes, memory);
  queue(peer, {.kind = Reply::Kind::result, .slot = result_slot},
        [this, out, kind = request.kind, count = request.count, client = peer->number](Workbench&,
                                                                                       Reply& reply) {
          if (kind == Request::Kind::timings) {
            std::memcpy(out.data(), &processor_->timings(), out.size());
            reply.image_bytes = out.size();
          } else {
            const History& history = processor_->history();
            reply.image_bytes = kind == Request::Kind::images ? history.copy_latest(count, out)
                                                              : history.copy_latest_from(client, out);
          }
        });
}

}  // namespace glbeam::live

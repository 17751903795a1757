#include "bindings/client/connection.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "bindings/client/failure.hpp"

namespace glbeam::client {

using live::Reply;
using live::Request;

std::uint32_t Connection::queued_frames() const {
  return std::count_if(session_.slots, session_.slots + live::frame_slots,
                       [](const Slot& slot) { return slot.busy; });
}

// A restarted server gets the blocks and controls that the last one had.
live::ErrorKind Connection::adopt_board(const Descriptor& memory) {
  Mapping offered(memory);
  if (offered.bytes().size() != sizeof(live::Board)) return BeamformerLibErrorKind_SharedMemory;
  if (board_.bytes().empty()) {
    board_ = std::move(offered);
  } else {
    auto& next = *reinterpret_cast<live::Board*>(offered.bytes().data());
    if (next.block_count == 0) next = board();
    if (!board_.replace(memory)) return BeamformerLibErrorKind_SharedMemory;
  }
  if (board().block_count == 0) board().block_count = 1;
  return BeamformerLibErrorKind_None;
}

live::ErrorKind Connection::take(const Reply& reply, const Descriptor& memory) {
  switch (reply.kind) {
    case Reply::Kind::welcome:
      session_.welcomed = true;
      session_.welcome = reply;
      return reply.error != BeamformerLibErrorKind_None ? reply.error : adopt_board(memory);
    case Reply::Kind::checked:
      if (session_.checking != nullptr) std::exchange(session_.checking, nullptr)->verdict = reply;
      break;
    case Reply::Kind::frame_done:
      session_.slots[reply.slot % live::frame_slots].busy = false;
      if (reply.error != BeamformerLibErrorKind_None) session_.failed_frame = reply;
      break;
    case Reply::Kind::result:
      session_.slots[live::result_slot].busy = false;
      session_.result = reply;
      break;
    case Reply::Kind::answer:
    case Reply::Kind::images:
      return BeamformerLibErrorKind_VersionMismatch;  // This library asks for neither.
  }
  return BeamformerLibErrorKind_None;
}

live::ErrorKind Connection::take_replies() {
  while (true) {
    Reply reply{};
    Descriptor memory;
    const auto received =
        receive_message(session_.socket, std::as_writable_bytes(std::span(&reply, 1)), memory);
    if (received == Received::nothing) return BeamformerLibErrorKind_None;
    if (received == Received::closed) return BeamformerLibErrorKind_InvalidAccess;
    if (received == Received::wrong_size || reply.version != live::protocol_version) {
      return BeamformerLibErrorKind_VersionMismatch;
    }
    reply.cause[sizeof reply.cause - 1] = '\0';
    if (const auto error = take(reply, memory); error != BeamformerLibErrorKind_None) return error;
  }
}

bool Connection::end_session(live::ErrorKind reason) {
  const bool lost_frames = queued_frames() > 0;
  session_ = {};
  return fail(reason, lost_frames ? "queued frames were not processed" : "");
}

template <class Condition>
bool Connection::wait_until(const Deadline& deadline, Condition holds) {
  while (!holds()) {
    const int remaining_ms = deadline.remaining_ms();
    const int socket = session_.socket.number();
    wait_for_any({&socket, 1}, remaining_ms);
    if (const auto error = take_replies(); error != BeamformerLibErrorKind_None) return end_session(error);
    if (remaining_ms == 0 && !holds()) return fail(BeamformerLibErrorKind_SyncVariable);
  }
  return true;
}

bool Connection::open(const Deadline& deadline) {
  if (session_.socket && session_.process != process_id()) session_ = {};  // A forked child needs its own.
  if (session_.socket) {
    const live::ErrorKind error = take_replies();
    const bool nothing_lost = error == BeamformerLibErrorKind_InvalidAccess && queued_frames() == 0;
    if (nothing_lost) {
      session_ = {.failed_frame = session_.failed_frame};
    } else if (error != BeamformerLibErrorKind_None) {
      return end_session(error);
    }
  }
  if (!session_.socket) {
    session_.socket = connect_to(server_name());
    session_.process = process_id();
    if (!session_.socket) {
      return fail(
          board_.bytes().empty() ? BeamformerLibErrorKind_SharedMemory : BeamformerLibErrorKind_InvalidAccess,
          errno == ECONNREFUSED ? "" : std::strerror(errno));
    }
  }
  return wait_until(deadline.for_answers(), [&] { return session_.welcomed; });
}

bool Connection::no_frame_failed() {
  const Reply failed = std::exchange(session_.failed_frame, {});
  return failed.error == BeamformerLibErrorKind_None || fail(failed.error, failed.cause);
}

// So few requests are ever open that the socket has room for them.
bool Connection::send(const Request& request, const Descriptor& memory) {
  return send_message(session_.socket, std::as_bytes(std::span(&request, 1)), memory) ||
         end_session(BeamformerLibErrorKind_InvalidAccess);
}

bool Connection::make_room(Slot& slot, std::size_t bytes, Descriptor& new_memory) {
  if (slot.memory.bytes().size() >= bytes) return true;
  new_memory = create_memory(bytes);
  if (new_memory) slot.memory = Mapping(new_memory);
  return slot.memory.bytes().size() >= bytes ||
         fail(BeamformerLibErrorKind_BufferOverflow, std::strerror(errno));
}

const Reply* Connection::check(std::uint32_t block, const live::Block& contents, const Deadline& deadline) {
  const auto answered = [&] { return session_.checking == nullptr; };
  if (!wait_until(deadline.for_answers(), answered)) return nullptr;
  CheckedBlock& checked = session_.blocks[block];
  if (!checked.asked || std::memcmp(&checked.contents, &contents, sizeof contents) != 0) {
    checked = {true, contents};
    session_.checking = &checked;
    if (!send({.kind = Request::Kind::check, .block = block, .contents = checked.contents})) return nullptr;
  }
  return wait_until(deadline.for_answers(), answered) ? &checked.verdict : nullptr;
}

bool Connection::push(std::span<const std::byte> frame, std::uint32_t block, std::uint32_t tag,
                      const Deadline& deadline) {
  if (!wait_until(deadline, [&] { return queued_frames() < live::frame_slots; }) || !no_frame_failed())
    return false;
  std::uint32_t index = 0;
  while (session_.slots[index].busy) ++index;
  Slot& slot = session_.slots[index];
  Descriptor new_memory;
  if (!make_room(slot, frame.size(), new_memory)) return false;
  copy_on_threads(slot.memory.bytes().data(), frame.data(), frame.size());
  if (!send({.kind = Request::Kind::frame, .block = block, .slot = index, .tag = tag, .bytes = frame.size()},
            new_memory)) {
    return false;
  }
  slot.busy = has_pushed_ = true;
  return true;
}

bool Connection::fetch(Request::Kind kind, std::uint64_t count, std::span<std::byte> out,
                       const Deadline& deadline) {
  Slot& slot = session_.slots[live::result_slot];
  const Deadline until = queued_frames() > 0 ? deadline : deadline.for_answers();
  const auto answered = [&] { return !slot.busy; };
  Descriptor new_memory;
  if (!wait_until(until, answered) || !make_room(slot, std::max<std::size_t>(out.size(), 1), new_memory) ||
      !send({.kind = kind, .slot = live::result_slot, .count = count, .bytes = out.size()}, new_memory)) {
    return false;
  }
  slot.busy = true;
  if (!wait_until(until, answered) || !no_frame_failed()) return false;
  const Reply& result = session_.result;
  if (result.error != BeamformerLibErrorKind_None) return fail(result.error, result.cause);
  if (result.image_bytes == 0 && count > 0 && has_pushed_) {
    return fail(BeamformerLibErrorKind_InvalidAccess, "the one that runs now has no images");
  }
  copy_on_threads(out.data(), slot.memory.bytes().data(),
                  std::min<std::size_t>(result.image_bytes, out.size()));
  return true;
}

}  // namespace glbeam::client

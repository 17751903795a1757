#pragma once

#include "bindings/client/system.hpp"
#include "core/live/protocol/messages.hpp"
#include "core/os/sockets.hpp"

namespace glbeam::client {

/// The process's link to the server. What returns false or null has set the last error.
class Connection {
 public:
  /// Connects, unless it is connected to a server that still runs. Every other member needs this first.
  bool open(const Deadline& deadline);

  /// Its address never changes.
  [[nodiscard]] live::Board& board() const { return *reinterpret_cast<live::Board*>(board_.bytes().data()); }
  [[nodiscard]] const live::Reply& welcome() const { return session_.welcome; }

  /// The server's verdict on a block, which may be a refusal. It is asked only if the contents have changed.
  const live::Reply* check(std::uint32_t block, const live::Block& contents, const Deadline& deadline);

  /// For a block that `check` has just passed.
  bool push(std::span<const std::byte> frame, std::uint32_t block, std::uint32_t tag,
            const Deadline& deadline);

  /// Waits for the queued frames and a result. `out` is written only on success.
  bool fetch(live::Request::Kind kind, std::uint64_t count, std::span<std::byte> out,
             const Deadline& deadline);

 private:
  struct Slot {
    Mapping memory;
    bool busy = false;
  };

  struct CheckedBlock {
    bool asked = false;
    live::Block contents{};
    live::Reply verdict{};
  };

  /// What ends with a server. A question whose answer came too late for its caller stays open until it comes.
  struct Session {
    Descriptor socket;
    int process = 0;
    bool welcomed = false;
    live::Reply welcome{};
    Slot slots[live::frame_slots + 1];
    CheckedBlock blocks[BeamformerMaxParameterBlocks];
    CheckedBlock* checking = nullptr;
    live::Reply result{};
    live::Reply failed_frame{};  ///< Until the caller has been told.
  };

  [[nodiscard]] std::uint32_t queued_frames() const;
  live::ErrorKind adopt_board(const Descriptor& memory);
  live::ErrorKind take(const live::Reply& reply, const Descriptor& memory);
  live::ErrorKind take_replies();
  template <class Condition>
  bool wait_until(const Deadline& deadline, Condition holds);
  bool end_session(live::ErrorKind reason);
  bool no_frame_failed();
  bool send(const live::Request& request, const Descriptor& memory = Descriptor());
  bool make_room(Slot& slot, std::size_t bytes, Descriptor& new_memory);

  Mapping board_;
  Session session_;
  bool has_pushed_ = false;
};

}  // namespace glbeam::client

#pragma once

#include <optional>

#include "bindings/client/system.hpp"
#include "bindings/link/glbeam.h"
#include "bindings/link/texts.hpp"
#include "core/live/protocol/messages.hpp"
#include "core/os/helper_process.hpp"

namespace glbeam::link {

using client::Deadline;

/// The conversation with a server, and with the next one after that has gone. What returns false has set the
/// status and the cause.
class Session {
 public:
  using Kind = live::Request::Kind;

  bool name_server(const char* name);
  bool start_server(const char* program, const char* const* options);

  /// Connects, unless it is connected to a server that still runs. The members below need this first.
  bool open(const Deadline& deadline);

  /// Waits for the answer, which may be a refusal. After a timeout, asking the same again goes on waiting.
  bool ask(Kind kind, std::string_view texts, const Deadline& deadline);
  [[nodiscard]] Texts take_answer() { return std::exchange(now_.answer_text, {}); }
  /// Of the description that this server holds; 0 if that may be out of date.
  [[nodiscard]] std::uint64_t frame_bytes() const { return now_.frame_bytes; }
  void outdate_description() { now_.frame_bytes = 0; }
  void set_recording(bool on) { now_.recording = on; }

  bool push(std::span<const std::byte> frames, const Deadline& deadline);
  bool read(glbeam_images& images, const Deadline& deadline);
  bool read_notes(Texts& notes, const Deadline& deadline);
  void restart();
  /// A server that ends with the link first gets time to record what it was pushed.
  void finish(const Deadline& deadline);

  /// Always false, so that a caller can return it.
  bool fail(glbeam_status failure, std::string_view cause, std::string_view detail = {});
  void forget_failure() { fail(GLBEAM_OK, ""); }
  [[nodiscard]] glbeam_status status() const { return status_; }
  [[nodiscard]] const char* cause() const { return cause_.is_whole() ? cause_.c_str() : "out of memory"; }

 private:
  struct Slot {
    Mapping memory;
    bool busy = false;
  };

  /// What ends with a server.
  struct Connected {
    Descriptor socket;
    int process = 0;
    bool welcomed = false;
    Slot slots[live::frame_slots];
    std::optional<Kind> question;  ///< Until its answer comes.
    /// The latest question, until its answer has been given to a caller or is out of date.
    std::optional<std::pair<Kind, Texts>> unfinished;
    bool asked_before_restart = false;
    live::ErrorKind answer_error = BeamformerLibErrorKind_None;
    Texts answer_text;
    std::uint64_t answered_frame_bytes = 0;
    std::uint64_t frame_bytes = 0;
    bool recording = false;
  };

  enum class News { none, closed, other_version, too_busy, no_memory };

  [[nodiscard]] std::uint32_t queued_pushes() const;
  [[nodiscard]] Deadline after_pushes(const Deadline& deadline) const;
  bool connect(const Deadline& deadline);
  News take(const live::Reply& reply, const Descriptor& memory);
  News take_replies();
  template <class Condition>
  bool wait_until(const Deadline& deadline, Condition holds);
  bool end(News reason);
  [[nodiscard]] std::string_view helpers_last_words() const;
  bool send(live::Request request, const Descriptor& memory);
  bool send_question(Kind kind, std::string_view texts);
  bool no_push_failed();

  HelperProcess helper_;  ///< First, so that it is hung up on before it is ended.
  char server_[max_server_name + 1]{};
  Connected now_;

  Mapping images_;            ///< The caller may hold on to it after the server has gone.
  bool has_images_ = false;   ///< They have come, and the caller has yet to get them.
  bool owes_images_ = false;  ///< There were pushes since the last read.
  bool lost_images_ = false;
  bool restarts_ = false;  ///< With the next request that goes in turn with the frames.
  Texts notes_;
  std::optional<Texts> failed_push_;  ///< Until the caller has been told.

  glbeam_status status_ = GLBEAM_OK;
  Texts cause_;
};

}  // namespace glbeam::link

#include "bindings/link/session.hpp"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdio>
#include <ctime>

namespace glbeam::link {

using live::Reply;
using live::Request;

bool Session::fail(glbeam_status failure, std::string_view cause, std::string_view detail) {
  status_ = failure;
  Texts text;
  if (failure != GLBEAM_OK) text.append(cause).append(detail.empty() ? "" : ": ").append(detail);
  cause_ = std::move(text);
  return false;
}

bool Session::name_server(const char* name) {
  if (name == nullptr) name = server_name();
  if (name[0] == '\0' || std::strlen(name) > max_server_name)
    return fail(GLBEAM_BAD_INPUT, "a server's name has 1 to 80 bytes");
  std::snprintf(server_, sizeof server_, "%s", name);
  return true;
}

bool Session::start_server(const char* program, const char* const* options) {
  static std::atomic<unsigned> started = 0;
  std::snprintf(server_, sizeof server_, "private-%d-%lld-%u", client::process_id(),
                static_cast<long long>(std::time(nullptr)), started++);
  constexpr std::size_t most_words = 256;
  const char* words[most_words + 1]{program != nullptr ? program : "glbeam", "serve", "--private", server_};
  for (std::size_t count = 4; options != nullptr && *options != nullptr; ++count, ++options) {
    if (count == most_words)
      return fail(GLBEAM_BAD_INPUT, "there are too many options, or they do not end with NULL");
    words[count] = *options;
  }
  if (helper_.start(words)) return true;
  const char* reason = std::strerror(errno);
  return fail(GLBEAM_NO_SERVER, Texts().append("cannot start ").append(words[0]).view(), reason);
}

std::uint32_t Session::queued_pushes() const {
  return std::ranges::count_if(now_.slots, [](const Slot& slot) { return slot.busy; });
}

Deadline Session::after_pushes(const Deadline& deadline) const {
  return queued_pushes() > 0 ? deadline : deadline.for_answers();
}

Session::News Session::take(const Reply& reply, const Descriptor& memory) {
  if (reply.kind == Reply::Kind::welcome) {
    now_.welcomed = true;
    return reply.error == BeamformerLibErrorKind_None ? News::none : News::too_busy;
  }
  Mapping brought = memory ? Mapping(memory) : Mapping();
  if (memory && brought.bytes().empty()) return News::no_memory;
  const bool failed = reply.error != BeamformerLibErrorKind_None;
  Texts text;
  if (reply.kind == Reply::Kind::images && !failed) {
    if (memory) images_ = std::move(brought);
    has_images_ = !now_.asked_before_restart;
  } else if (memory) {
    const std::string_view all(reinterpret_cast<const char*>(brought.bytes().data()), brought.bytes().size());
    text.append({all.data(), std::min(all.find('\0'), all.size())});
  }
  if (reply.kind == Reply::Kind::frame_done) {
    now_.slots[reply.slot % live::frame_slots].busy = false;
    if (failed && !failed_push_) failed_push_ = std::move(text);
    return News::none;
  }
  if (now_.question == Kind::notes && !failed) notes_.append(text.view());
  now_.answered_frame_bytes = reply.frame_bytes;
  now_.question.reset();
  now_.answer_error = reply.error;
  now_.answer_text = std::move(text);
  return now_.answer_text.is_whole() && notes_.is_whole() ? News::none : News::no_memory;
}

Session::News Session::take_replies() {
  while (true) {
    Reply reply{};
    Descriptor memory;
    const Received received =
        receive_message(now_.socket, std::as_writable_bytes(std::span(&reply, 1)), memory);
    if (received == Received::nothing) return News::none;
    if (received == Received::closed) return News::closed;
    if (received == Received::wrong_size || reply.version != live::protocol_version)
      return News::other_version;
    if (const News news = take(reply, memory); news != News::none) return news;
  }
}

std::string_view Session::helpers_last_words() const {
  std::string_view said = helper_.said();
  while (!said.empty() && (said.back() == '\n' || said.back() == '\r')) said.remove_suffix(1);
  constexpr std::string_view own_line = "glbeam: ";
  if (const std::size_t start = said.rfind(own_line); start != std::string_view::npos)
    said.remove_prefix(start + own_line.size());
  return said;
}

bool Session::end(News reason) {
  const bool lost_frames = queued_pushes() > 0;
  const bool was_recording = now_.recording;
  now_ = {};
  notes_ = {};
  owes_images_ = false;
  if (reason == News::other_version)
    return fail(GLBEAM_NO_SERVER, "the library and the server are of different versions");
  if (reason == News::too_busy) return fail(GLBEAM_NO_SERVER, "the server has too many clients");
  if (reason == News::no_memory) return fail(GLBEAM_FAILED, "there is no memory for the server's answer");
  Texts cause;
  cause.append("the server has exited");
  if (lost_frames) cause.append("; queued frames were not processed");
  if (was_recording) cause.append("; the recording has ended");
  if (helper_.was_started()) helper_.runs();
  return fail(GLBEAM_NO_SERVER, cause.view(), helpers_last_words());
}

template <class Condition>
bool Session::wait_until(const Deadline& deadline, Condition holds) {
  constexpr unsigned helper_interval_ms = 200;  // Its standard error must not fill up.
  while (!holds()) {
    const int remaining_ms = deadline.remaining_ms();
    const bool has_helper = helper_.was_started() && helper_.runs();
    const int socket = now_.socket.number();
    wait_for_any({&socket, 1}, has_helper
                                   ? static_cast<int>(std::min<unsigned>(remaining_ms, helper_interval_ms))
                                   : remaining_ms);
    if (const News news = take_replies(); news != News::none) return end(news);
    if (remaining_ms == 0 && !holds()) return fail(GLBEAM_TIMED_OUT, "timed out");
  }
  return true;
}

bool Session::connect(const Deadline& deadline) {
  if (server_[0] == '\0') return fail(GLBEAM_NO_SERVER, "the link has no server");
  now_.process = client::process_id();
  while (!(now_.socket = connect_to(server_))) {
    if (!helper_.was_started()) {
      return fail(GLBEAM_NO_SERVER, "no server can be reached; start `glbeam serve`",
                  errno == ECONNREFUSED ? "" : std::strerror(errno));
    }
    if (!helper_.runs()) return fail(GLBEAM_NO_SERVER, "the server has exited", helpers_last_words());
    if (deadline.remaining_ms() == 0)
      return fail(GLBEAM_TIMED_OUT, "timed out", "the server is still starting");
    sleep_ms(2);
  }
  return true;
}

bool Session::open(const Deadline& deadline) {
  if (now_.socket && now_.process != client::process_id()) now_ = {};  // A forked child needs its own.
  if (now_.socket) {
    if (helper_.was_started()) helper_.runs();
    const News news = take_replies();
    if (news == News::closed && queued_pushes() == 0 && !now_.recording) {
      now_ = {};
      lost_images_ = std::exchange(owes_images_, false);
    } else if (news != News::none) {
      return end(news);
    }
  }
  return (now_.socket || connect(deadline.for_answers())) &&
         wait_until(deadline.for_answers(), [&] { return now_.welcomed; });
}

// So few requests are ever open that the socket has room for them.
bool Session::send(Request request, const Descriptor& memory) {
  if (request.kind != Kind::options && request.kind != Kind::describe)
    request.tag = std::exchange(restarts_, false);
  return send_message(now_.socket, std::as_bytes(std::span(&request, 1)), memory) || end(News::closed);
}

bool Session::send_question(Kind kind, std::string_view texts) {
  Descriptor memory;
  if (!texts.empty()) {
    memory = create_memory(texts.size());
    const Mapping mapping(memory);
    if (mapping.bytes().empty())
      return fail(GLBEAM_FAILED, "there is no shared memory", std::strerror(errno));
    texts.copy(reinterpret_cast<char*>(mapping.bytes().data()), texts.size());
  }
  if (!send({.kind = kind, .bytes = texts.size()}, memory)) return false;
  now_.question = kind;
  now_.unfinished.emplace(kind, Texts()).second.append(texts);
  now_.asked_before_restart = false;
  return true;
}

bool Session::ask(Kind kind, std::string_view texts, const Deadline& deadline) {
  const auto answered = [&] { return !now_.question; };
  const bool repeats =
      now_.unfinished && now_.unfinished->first == kind && now_.unfinished->second.view() == texts;
  if (kind == Kind::describe) outdate_description();
  if (!repeats && !(wait_until(deadline, answered) && send_question(kind, texts))) return false;
  if (!wait_until(deadline, answered)) return false;
  now_.unfinished.reset();
  if (now_.answer_error != BeamformerLibErrorKind_None) {
    return fail(
        now_.answer_error == BeamformerLibErrorKind_InvalidParameters ? GLBEAM_BAD_INPUT : GLBEAM_FAILED,
        now_.answer_text.view());
  }
  if (kind == Kind::describe) now_.frame_bytes = now_.answered_frame_bytes;
  return true;
}

bool Session::no_push_failed() {
  const std::optional<Texts> cause = std::exchange(failed_push_, std::nullopt);
  return !cause || fail(GLBEAM_FAILED, "an earlier push failed", cause->view());
}

bool Session::push(std::span<const std::byte> frames, const Deadline& deadline) {
  if (!wait_until(deadline, [&] { return queued_pushes() < live::frame_slots; }) || !no_push_failed())
    return false;
  std::uint32_t index = 0;
  while (now_.slots[index].busy) ++index;
  Slot& slot = now_.slots[index];
  Descriptor new_memory;
  // One long series must not hold its memory for good.
  if (const std::size_t room = slot.memory.bytes().size();
      room < frames.size() || room / 16 > frames.size()) {
    new_memory = create_memory(frames.size());
    slot.memory = Mapping(new_memory);
    if (slot.memory.bytes().empty())
      return fail(GLBEAM_FAILED, "there is no shared memory for the frames", std::strerror(errno));
  }
  client::copy_on_threads(slot.memory.bytes().data(), frames.data(), frames.size());
  if (!send({.kind = Kind::push, .slot = index, .bytes = frames.size()}, new_memory)) return false;
  slot.busy = owes_images_ = true;
  now_.unfinished.reset();
  return true;
}

bool Session::read(glbeam_images& images, const Deadline& deadline) {
  if (std::exchange(lost_images_, false))
    return fail(GLBEAM_NO_SERVER, "the server that had the images has exited");
  const Deadline until = after_pushes(deadline);
  live::ImagesHeader header{};
  const auto take_header = [&] {
    if (has_images_ && images_.bytes().size() >= sizeof header)
      std::memcpy(&header, images_.bytes().data(), sizeof header);
  };
  // The answer to a read that timed out has images which the server has let go of.
  if (!wait_until(until, [&] { return !now_.question; })) return false;
  take_header();
  if (header.count == 0) {
    if (!ask(Kind::read, {}, until)) return false;
    take_header();
  }
  if (!no_push_failed()) return false;
  has_images_ = owes_images_ = false;
  now_.unfinished.reset();

  std::uint64_t bytes = sizeof(float);
  bool overflows = false;
  for (const std::uint64_t length : {header.count, header.z, header.y, header.x, header.parts})
    overflows = __builtin_mul_overflow(bytes, length, &bytes) || overflows;
  if (overflows || images_.bytes().size() < sizeof header || bytes > images_.bytes().size() - sizeof header)
    return end(News::other_version);
  images = {reinterpret_cast<const float*>(images_.bytes().data() + sizeof header),
            bytes,
            header.count,
            header.first,
            header.z,
            header.y,
            header.x,
            header.parts};
  return true;
}

bool Session::read_notes(Texts& notes, const Deadline& deadline) {
  if (!ask(Kind::notes, {}, after_pushes(deadline)) || !no_push_failed()) return false;
  notes = std::exchange(notes_, {});
  return true;
}

void Session::restart() {
  restarts_ = now_.asked_before_restart = true;
  now_.unfinished.reset();
  has_images_ = owes_images_ = lost_images_ = false;
}

void Session::finish(const Deadline& deadline) {
  if (helper_.was_started() && now_.recording && now_.process == client::process_id())
    wait_until(deadline.for_answers(), [&] { return queued_pushes() == 0; });
}

}  // namespace glbeam::link

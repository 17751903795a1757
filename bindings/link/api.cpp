// The functions of glbeam.h.
#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <new>

#include "bindings/link/session.hpp"

using glbeam::link::Deadline;
using glbeam::link::Session;
using glbeam::link::Texts;

struct glbeam_link {  // NOLINT(readability-identifier-naming)
  Session session;
  int timeout_ms = 0;
  Texts entries;  ///< All that has been set and described, which any server is given whole.
  unsigned descriptions = 0;

  // What the caller has been given.
  Texts value;
  Texts notes;
  glbeam_images images{};
};

namespace {

namespace live = glbeam::live;
using Kind = Session::Kind;

constexpr std::size_t longest_folder = 32768;

template <class Work>
glbeam_status call(glbeam_link* link, std::initializer_list<const void*> pointers, Work work) {
  if (link == nullptr) return GLBEAM_BAD_INPUT;
  Session& session = link->session;
  session.forget_failure();
  const Deadline deadline(link->timeout_ms);
  if (std::ranges::count(pointers, nullptr) != 0) {
    session.fail(GLBEAM_BAD_INPUT, "a pointer is null");
  } else if (session.open(deadline)) {
    work(session, deadline);
  }
  return session.status();
}

template <class Work>
glbeam_status make_link(int timeout_ms, glbeam_link** result, Work find_server) {
  if (result == nullptr) return GLBEAM_BAD_INPUT;
  void* memory = std::malloc(sizeof(glbeam_link));
  *result = memory != nullptr ? new (memory) glbeam_link{.timeout_ms = timeout_ms} : nullptr;
  if (*result == nullptr) return GLBEAM_FAILED;
  const Deadline deadline(timeout_ms);
  Session& session = (*result)->session;
  if (find_server(session)) session.open(deadline);
  return session.status();
}

/// A caller whose folder is gone can still give whole paths.
Texts& add_folder(Texts& texts) {
  char folder[longest_folder];
  return texts.add(glbeam::current_folder(folder) ? folder : "");
}

/// A null `value` only takes the entry out. Stages of other files stay beside a new one.
Texts with_entry(const Texts& entries, const char* name, const char* value) {
  const auto after = [](const char* text) { return text + std::strlen(text) + 1; };
  const bool adds = value != nullptr && std::strcmp(name, live::stage_entry) == 0;
  Texts changed;
  for (const char* folder = entries.c_str(); folder < entries.view().end();) {
    const char* own_name = after(folder);
    const char* own_value = after(own_name);
    if (std::strcmp(own_name, name) != 0 || (adds && std::strcmp(own_value, value) != 0))
      changed.append({folder, after(own_value)});
    folder = after(own_value);
  }
  if (value != nullptr) add_folder(changed).add(name).add(value);
  return changed;
}

bool ask(Session& session, Kind kind, const Texts& texts, const Deadline& deadline) {
  return texts.is_whole() ? session.ask(kind, texts.view(), deadline.for_answers())
                          : session.fail(GLBEAM_FAILED, "out of memory");
}

bool is_described(glbeam_link& link, const Deadline& deadline) {
  if (link.descriptions == 0)
    return link.session.fail(GLBEAM_BAD_INPUT, "the frames have not been described");
  return link.session.frame_bytes() > 0 || ask(link.session, Kind::describe, link.entries, deadline);
}

}  // namespace

glbeam_status glbeam_connect(const char* server, int timeout_ms, glbeam_link** link) {
  return make_link(timeout_ms, link, [&](Session& session) { return session.name_server(server); });
}

glbeam_status glbeam_start(const char* program, const char* const* options, int timeout_ms,
                           glbeam_link** link) {
  return make_link(timeout_ms, link,
                   [&](Session& session) { return session.start_server(program, options); });
}

void glbeam_set_timeout(glbeam_link* link, int timeout_ms) {
  if (link != nullptr) link->timeout_ms = timeout_ms;
}

glbeam_status glbeam_set(glbeam_link* link, const char* name, const char* value) {
  return call(link, {name}, [&](Session& session, const Deadline& deadline) {
    if (name[0] == live::description_mark)
      return session.fail(GLBEAM_BAD_INPUT, "there is no such setting", name);
    Texts changed = with_entry(link->entries, name, value);
    if (!ask(session, Kind::options, changed, deadline)) return false;
    link->entries = std::move(changed);
    session.outdate_description();
    return true;
  });
}

glbeam_status glbeam_get(glbeam_link* link, const char* name, const char** value) {
  return call(link, {name, value}, [&](Session& session, const Deadline& deadline) {
    if (!is_described(*link, deadline) || !ask(session, Kind::get, Texts().add(name), deadline)) return;
    link->value = session.take_answer();
    *value = link->value.c_str();
  });
}

glbeam_status glbeam_describe(glbeam_link* link, const char* file, const char* type, const char* axes) {
  return call(link, {file, type, axes}, [&](Session& session, const Deadline& deadline) {
    char revision[16];
    std::snprintf(revision, sizeof revision, "%u", link->descriptions);
    Texts changed = with_entry(link->entries, live::revision_entry, revision);
    for (const auto& [name, value] :
         {std::pair{live::file_entry, file}, {live::type_entry, type}, {live::axes_entry, axes}}) {
      if (changed.is_whole()) changed = with_entry(changed, name, value);
    }
    if (!ask(session, Kind::describe, changed, deadline)) return;
    link->entries = std::move(changed);
    ++link->descriptions;
  });
}

glbeam_status glbeam_push(glbeam_link* link, const void* frames, size_t bytes) {
  return call(link, {frames}, [&](Session& session, const Deadline& deadline) {
    if (!is_described(*link, deadline)) return false;
    if (bytes > 0 && bytes % session.frame_bytes() == 0)
      return session.push({static_cast<const std::byte*>(frames), bytes}, deadline);
    char cause[120];
    std::snprintf(
        cause, sizeof cause, "%llu bytes are no whole number of frames, which have %llu as described",
        static_cast<unsigned long long>(bytes), static_cast<unsigned long long>(session.frame_bytes()));
    return session.fail(GLBEAM_BAD_INPUT, cause);
  });
}

glbeam_status glbeam_read(glbeam_link* link, const glbeam_images** images) {
  return call(link, {images}, [&](Session& session, const Deadline& deadline) {
    if (session.read(link->images, deadline)) *images = &link->images;
  });
}

glbeam_status glbeam_restart(glbeam_link* link) {
  if (link == nullptr) return GLBEAM_BAD_INPUT;
  link->session.forget_failure();
  link->session.restart();
  return GLBEAM_OK;
}

glbeam_status glbeam_notes(glbeam_link* link, const char** notes) {
  return call(link, {notes}, [&](Session& session, const Deadline& deadline) {
    if (is_described(*link, deadline) && session.read_notes(link->notes, deadline))
      *notes = link->notes.c_str();
  });
}

glbeam_status glbeam_record(glbeam_link* link, const char* file) {
  return call(link, {}, [&](Session& session, const Deadline& deadline) {
    Texts texts;
    if (file != nullptr) add_folder(texts).add(file);
    if (ask(session, Kind::record, texts, deadline)) session.set_recording(file != nullptr);
  });
}

const char* glbeam_error(const glbeam_link* link) {
  return link != nullptr ? link->session.cause() : "there is no link";
}

void glbeam_close(glbeam_link* link) {
  if (link == nullptr) return;
  link->session.finish(Deadline(link->timeout_ms));
  link->~glbeam_link();
  std::free(link);
}

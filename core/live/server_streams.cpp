// What the requests of glbeam.h lead to.
#include <climits>
#include <cstring>

#include "core/io/settings_file.hpp"
#include "core/live/peer.hpp"
#include "core/live/processor.hpp"
#include "core/live/server.hpp"
#include "core/settings/settings_text.hpp"

namespace glbeam::live {
namespace {

constexpr std::size_t most_text_bytes = 1 << 28;

// A copy, since the client can still write to its memory.
std::string texts_of(const Request& request, const Descriptor& memory) {
  const Mapping mapping(memory);
  if (request.bytes > std::min(mapping.bytes().size(), most_text_bytes))
    throw InputError("its text has no {} bytes of sealed memory", request.bytes);
  return {reinterpret_cast<const char*>(mapping.bytes().data()), request.bytes};
}

/// The text that `work` gives, or else the cause of its failure, which `reply` then tells of.
std::string text_or_cause(Reply& reply, const std::function<std::string()>& work) {
  try {
    return work();
  } catch (const InputError& error) {
    reply.error = BeamformerLibErrorKind_InvalidParameters;
    return error.what();
  } catch (const std::exception& error) {
    reply.error = BeamformerLibErrorKind_ComputeFailed;
    return error.what();
  }
}

void hand_over_images(Stream& stream, Mapping& mapping, Descriptor& new_memory) {
  const std::size_t bytes = sizeof(ImagesHeader) + stream.unread_bytes();
  Descriptor memory;
  Mapping larger;
  if (mapping.bytes().size() < bytes) {
    memory = create_memory(bytes);
    larger = Mapping(memory);
    if (larger.bytes().empty())
      throw std::runtime_error(fmt::format("there is no room for {} bytes of images", bytes));
  }
  const std::span<std::byte> out = (memory ? larger : mapping).bytes();
  const ImagesHeader header = stream.read(out.subspan(sizeof header));
  std::memcpy(out.data(), &header, sizeof header);
  if (memory) mapping = std::move(larger);
  new_memory = std::move(memory);
}

std::string value_text(const Settings& settings, std::string_view name) {
  if (name == settings_entry) return io::settings_toml(settings);
  for (const SettingText& setting : settings_as_text(settings)) {
    if (setting.info.name == name) return setting.value;
  }
  throw InputError("{} is not a setting", name);
}

void switch_recorder(Recorder& recorder, const std::vector<std::string>& texts) {
  if (texts.size() < 2) return recorder.stop();
  const std::filesystem::path file = std::filesystem::path(texts[0]) / texts[1];
  if (file.extension() != ".toml")
    throw InputError("a stream's recording is named NAME.toml, unlike {}", texts[1]);
  // Nobody is asked, and a script that is run again must not lose the last scan.
  for (const std::filesystem::path& each : recording_files(file)) {
    if (std::filesystem::exists(each))
      throw InputError("{} exists, and a recording replaces nothing", each.string());
  }
  recorder.start(file);
}

}  // namespace

void Server::on_stream(const PeerPointer& peer, const Request& request, const Reply& reply,
                       std::function<std::string(Stream&, Descriptor&)> work) {
  ++*queued_;
  gl_thread_.post([this, peer, filled = reply, restarts = request.tag != 0,
                   work = std::move(work)](gl::Programs& programs) mutable {
    if (stopping_) return;
    Descriptor images;
    const std::string text = text_or_cause(filled, [&] {
      reload_shaders(programs);
      Stream& stream = processor_->stream_of(peer->number);
      if (restarts) stream.restart();
      pass_on_warnings();
      return work(stream, images);
    });
    if (filled.kind == Reply::Kind::frame_done && !text.empty()) show_error(text);
    --*queued_;
    peer->slots.at(filled.slot).busy = false;
    if (stopping_) return;
    if (images) return peer->reply(filled, images);
    peer->reply_with_text(filled, text);
  });
}

void Server::check_stream(Peer& peer, const Request& request, const Descriptor& memory) {
  const std::string texts = texts_of(request, memory);
  Reply reply{.kind = Reply::Kind::answer};
  const std::string cause = text_or_cause(reply, [&] {
    if (request.kind == Request::Kind::options) {
      StreamChecker::chosen_settings(texts);
    } else {
      reply.frame_bytes = peer.checker.check(texts, budget_, options_.surroundings)->reader->array_bytes();
    }
    return std::string();
  });
  peer.reply_with_text(reply, cause);
}

void Server::queue_push(const PeerPointer& peer, const Request& request, const Descriptor& memory) {
  const std::shared_ptr<const Setup>& setup = peer->checker.setup();
  if (!setup || request.bytes == 0 || request.bytes % setup->reader->array_bytes() != 0 ||
      request.slot >= frame_slots)
    throw InputError("its frames do not suit its description");
  const Frame push{.setup = setup,
                   .samples = peer->occupy(request.slot, request.bytes, memory),
                   .client = peer->number,
                   .arrived = std::chrono::steady_clock::now()};
  ++frames_queued_;
  last_queued_ = push.arrived;
  on_stream(peer, request, {.kind = Reply::Kind::frame_done, .slot = request.slot},
            [this, push](Stream& stream, Descriptor& /*images*/) {
              process(stream, push);
              return std::string();
            });
}

std::shared_ptr<Clip> Server::keep_frames(Stream& stream, const Span& frames, std::size_t client) {
  if (!options_.on_frame && !recorder_.status().on && !stream.recorder().status().on) return nullptr;
  const std::shared_ptr<const Setup>& setup = stream.setup();
  std::shared_ptr<Clip> clip;
  stream_frame_.resize(setup->acquisition.raw.frame_bytes());
  for (std::size_t frame = frames.begin; frame < frames.end; ++frame) {
    stream.frames().read(frame, stream_frame_);
    stream.recorder().add(setup, stream_frame_);
    recorder_.add(setup, stream_frame_, -1 - static_cast<int>(client % INT_MAX));
    if (options_.on_frame) clip = ring_.add(setup, stream.run(), stream_frame_);
  }
  return clip;
}

void Server::process(Stream& stream, const Frame& push) {
  const Setup& setup = *push.setup;
  const bool was_recording = stream.recorder().status().on;
  processor_->make_room(stream.pipeline(),
                        std::max(setup.gpu_bytes, stream.pipeline().executor().allocated_bytes()));
  const Span frames = stream.take(push.setup, push.samples);
  const std::shared_ptr<Clip> clip = keep_frames(stream, frames, push.client);
  Stream::Newest newest;
  if (!stream.compute(newest, [&](double /*done*/) { return !stopping_; })) return;

  const std::size_t number =
      processor_->count_work(stream.pipeline(), !setup.acquisition.raw.complex, push.arrived);
  if (options_.on_frame) {
    // The viewer makes the others itself, with all their fields and curves.
    const bool is_plain = !uses_ensembles(setup.settings) && !searches(setup.settings);
    const Surroundings& around = options_.surroundings;
    options_.on_frame({.number = number,
                       .source = clip,
                       .run = clip->place().run,
                       .frames_before = clip->place().frames_before,
                       .settings = {.precision = budget_.precision,
                                    .path = around.path,
                                    .element_delays = around.element_delays},
                       .chosen = stream.setup()->chosen,
                       .shape = newest.shape,
                       .algorithm = stream.pipeline().algorithm(),
                       .image = is_plain ? newest.image : nullptr,
                       .image_done = std::make_shared<gl::Fence>(gl::Fence::insert()),
                       .passes = processor_->earlier_passes(),
                       .server_bytes = processor_->gpu_bytes(),
                       .queued = queued_});
  }
  report([&](ServerStatus& status) {
    status.frames += frames.end.value_or(0) - frames.begin;
    status.scheme = setup.acquisition.scheme;
    status.recording_extension = recording_extension(setup);
    status.fault.clear();
  });
  if (const RecordingStatus recording = stream.recorder().status(); was_recording && !recording.on)
    throw std::runtime_error("the recording stopped: " + recording.error);
}

void Server::queue_question(const PeerPointer& peer, const Request& request, const Descriptor& memory) {
  using Kind = Request::Kind;
  const std::vector<std::string> texts = split_texts(request.bytes > 0 ? texts_of(request, memory) : "");
  const std::shared_ptr<const Setup>& setup = peer->checker.setup();
  if (request.kind == Kind::get && (!setup || texts.size() != 1))
    throw InputError("it asks for a setting of nothing");
  peer->occupy(result_slot, 0, Descriptor());  // One question at a time.
  on_stream(
      peer, request,
      {.kind = request.kind == Kind::read ? Reply::Kind::images : Reply::Kind::answer, .slot = result_slot},
      [peer, setup, texts, kind = request.kind](Stream& stream, Descriptor& images) {
        if (kind == Kind::get) return value_text(stream.resolved_settings(setup), texts[0]);
        if (kind == Kind::record) switch_recorder(stream.recorder(), texts);
        if (kind == Kind::read) hand_over_images(stream, peer->images, images);
        std::string lines;
        if (kind == Kind::notes && setup) {
          for (const std::string& line : stream.take_notes(*setup)) lines += line + "\n";
        }
        return lines;
      });
}

}  // namespace glbeam::live

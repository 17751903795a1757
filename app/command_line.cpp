// The only user of CLI11, which is slow to compile.
#include "app/command_line.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cmath>
#include <fstream>

#include "app/bench/bench.hpp"
#include "core/io/medium_file.hpp"
#include "core/io/settings_file.hpp"
#include "core/io/write/formats.hpp"
#include "core/model/error.hpp"
#include "core/settings/settings_text.hpp"
#include "core/settings/value_text.hpp"

namespace glbeam::app {
namespace {

using Path = std::filesystem::path;

/// Bytes from text such as 800M or 1.5GB.
std::size_t parse_memory_size(const std::string& text) {
  const std::map<std::string, double> units{{"", 1},     {"k", 0x1p10},   {"m", 0x1p20},   {"g", 0x1p30},
                                            {"b", 1},    {"kib", 0x1p10}, {"mib", 0x1p20}, {"gib", 0x1p30},
                                            {"kb", 1e3}, {"mb", 1e6},     {"gb", 1e9}};
  const std::size_t end = std::min(text.find_first_not_of("0123456789."), text.size());
  const auto unit = units.find(CLI::detail::to_lower(text.substr(end)));
  const double bytes =
      unit == units.end() ? 0 : parse_real(text.substr(0, end), 0).value_or(0) * unit->second;
  if (bytes < 1e5 || bytes > 1e15)
    throw InputError("--gpu-memory must be a size such as 800M or 2G, not '{}'", text);
  return static_cast<std::size_t>(bytes);
}

std::string demo_list() {
  std::string text = "Demos:\n";
  for (const auto& demo : simulate::demos()) text += fmt::format("  {:<20}{}\n", demo.name, demo.description);
  return text;
}

/// Shows an option as its names and its value, without CLI11's notes on how it is parsed.
class HelpFormatter : public CLI::Formatter {
  std::string make_option_name(const CLI::Option* option, bool positional) const override {
    const std::string name = CLI::Formatter::make_option_name(option, positional);
    return name.substr(0, name.find('{'));
  }
  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_type_size() == 0 ? "" : " " + option->get_type_name();
  }
};

/// Declares the options of one command, and parses them.
class OptionParser {
 public:
  OptionParser(const std::string& name, const std::string& description) : app_(description, name) {
    app_.formatter(std::make_shared<HelpFormatter>())->get_formatter()->column_width(34);
    app_.allow_windows_style_options(false);  // /data/scan.mat is a file there too.
    app_.set_version_flag("--version", "glbeam " GLBEAM_VERSION, "Print the version and exit");
  }

  void window() {
    opens_window_ = true;
    source();
    gpu_memory();
    shaders();
    settings();
  }

  void capture() {
    source();
    outputs("Images, as " + io::extensions_of(io::image_formats()));
    path("--targets", options_.targets, "Write the brightest maxima, with their levels and widths, as CSV.");
    path("--tracks", options_.tracks, "Write every point of --mode ulm, with its track, as CSV.");
    path("--times", options_.times, "Write when each image was taken, as CSV.");
    time_plots();
    save_settings();
    auto* compare =
        path("--compare", options_.compare, "Exit with 3 if the images differ from this .npy file.");
    value("--tolerance", "DB", "How far under the reference the RMS difference must lie. Default: -50.",
          [this](const std::string& text) {
            const auto level = parse_real(text, 0);
            if (!level) throw InputError("--tolerance must be a number of dB, not '{}'", text);
            options_.tolerance_db = -std::abs(*level);
          })
        ->needs(compare);
    device();
    gpu_memory();
    shaders();
    settings();
  }

  void info() {
    source();
    json();
    save_settings();
    device();
    gpu_memory();
    settings();
  }

  void simulate() {
    demo();
    outputs("Channel data, as " + io::extensions_of(io::channel_formats()))->required();
    setting("transmits");
    setting("frames");
  }

  void serve() {
    app_.footer("The environment variable GLBEAM_SERVER names the instance, for the server and its clients.");
    auto* headless = app_.add_flag("--headless", options_.headless, "Open no window.");
    value("--private", "NAME", "", [this](const std::string& name) {
      options_.private_name = name;
    })->group("");
    device();
    app_.get_option("--device")->needs(headless);
    gpu_memory();
    shaders();
    // They change the window's views, and never a client's images.
    for (CLI::Option* option : stages()) option->excludes(headless);
    setting("precision");
    for (const char* name : {"algorithm", "medium", "path", "element_delays"}) setting(name);
  }

  void bench() {
    std::string names = "Workloads:";
    for (const bench::Workload& workload : bench::all_workloads()) names += " " + workload.name;
    app_.footer(names);
    positionals("NAME", "The workloads to run, as listed below. Default: all.",
                [this](const std::string& name) { options_.workloads.push_back(name); });
    json();
    app_.add_flag("--core-gl", options_.core_gl,
                  "Use no half-float arithmetic or subgroups, as on drivers without them.");
    device();
    shaders();
    setting("precision");
  }

  std::optional<Options> parse(std::vector<std::string> arguments, const std::string& footer) {
    app_.footer(footer + app_.get_footer());
    // CLI11 would take the next argument for the text.
    for (auto each = arguments.begin();
         (each = std::find(each, arguments.end(), "--title=")) != arguments.end();) {
      each->pop_back();
      each = arguments.insert(each + 1, "");
    }
    std::reverse(arguments.begin(), arguments.end());
    try {
      app_.parse(arguments);
    } catch (const CLI::Success& finished) {
      app_.exit(finished);
      return std::nullopt;
    } catch (const CLI::ParseError& error) {
      throw InputError("{}; see {} --help", error.what(), app_.get_name());
    }
    options_.settings = io::initial_settings(options_.settings_file, stages_);
    options_.has_window_defaults = opens_window_ && !options_.settings_file && app_.count("--algorithm") == 0;
    if (options_.has_window_defaults) options_.settings = window_defaults(options_.settings.stages);
    options_.from_file = options_.settings.beamform;
    for (const auto& [flag, option] : setting_options_) {
      for (const std::string& text : option->results()) io::set_any_setting(options_.settings, flag, text);
    }
    for (const std::string& assignment : assignments_) set_assignment(options_.settings, assignment);
    return options_;
  }

 private:
  CLI::Option* value(const std::string& name, const std::string& syntax, const std::string& help,
                     const std::function<void(std::string)>& take) {
    return app_.add_option(name)->description(help)->type_name(syntax)->take_all()->each(take);
  }

  CLI::Option* positionals(const std::string& name, const std::string& help,
                           const std::function<void(std::string)>& take) {
    return value(name, "...", help, take)->expected(-1)->allow_extra_args();
  }

  CLI::Option* path(const std::string& name, std::optional<Path>& result, const std::string& help) {
    return value(name, "FILE", help, [&result](const std::string& text) { result = text; });
  }

  CLI::Option* demo() {
    app_.footer(demo_list());
    return value("--demo", "NAME", "Simulated data; the demos are listed below.",
                 [this](const std::string& name) { options_.source.demo = name; });
  }

  void source() {
    positionals("SOURCE", "A recording, or several that form one series.", [this](const std::string& file) {
      options_.source.files.emplace_back(file);
    })->excludes(demo());
  }

  CLI::Option* outputs(const std::string& what) {
    return value("-o,--output", "FILE", what + ". May repeat.",
                 [this](const std::string& file) { options_.outputs.emplace_back(file); });
  }

  void time_plots() {
    TimeOptions& options = options_.in_time;
    const auto files = [this](const char* name, std::vector<Path>& list, const std::string& what) {
      value(name, "FILE", what + ", as .csv, .png or .svg. May repeat.", [&list](const std::string& file) {
        list.emplace_back(file);
      })->group("Over time");
    };
    const auto text = [this](const char* name, const char* syntax, std::optional<std::string>& given,
                             const char* help) {
      value(name, syntax, help, [&given](const std::string& typed) { given = typed; })->group("Over time");
    };
    files("--spectrum", options.spectrum, "Write the Doppler spectrum of --region");
    files("--m-mode", options.m_mode, "Write the images along --line");
    files("--time-course", options.time_course, "Write the images' mean in --region");
    text("--region", "X,Y,Z,R (mm)", options.region,
         "The centre and the radius of a disc or ball; or three half-widths in place of R, for a rectangle.");
    text("--line", "X,Y,Z,X,Y,Z (mm)", options.line, "Its two ends.");
    text("--spectrum-angle", "NUMBER (deg)", options.angle, "Between the beam and the flow. Default: 0.");
    text("--spectrum-frames", "N", options.frames, "In each transform. Default: 64.");
  }

  void json() { app_.add_flag("--json", options_.json, "Print JSON."); }

  void save_settings() {
    path("--save-settings", options_.save_settings,
         "Write every setting as TOML, with the automatic choices.");
  }

  void device() {
    value("--device", "N", "Which of the devices that `glbeam info` lists. Default: 0, the best.",
          [this](const std::string& text) {
            options_.device = parse_integer(text);
            if (options_.device.value_or(-1) < 0)
              throw InputError("--device must be a number from 0, not '{}'", text);
          });
  }

  void gpu_memory() {
    value("--gpu-memory", "SIZE", "The most that beamforming may allocate, such as 800M or 2G.",
          [this](const std::string& text) { options_.gpu_memory = parse_memory_size(text); });
  }

  void shaders() {
    path("--shaders", options_.shaders, "Take the shaders from a folder; the window reloads them when saved.")
        ->type_name("DIR")
        ->check(CLI::Validator(CLI::ExistingDirectory).description(""));
  }

  std::array<CLI::Option*, 2> stages() {
    return {value("--stage", "FILE.meta", "Add a stage of your own, in GLSL. May repeat.",
                  [this](const std::string& file) { stages_.emplace_back(file); }),
            value("--set", "NAME=VALUE", "Set a setting of such a stage. May repeat.",
                  [this](const std::string& assignment) { assignments_.push_back(assignment); })};
  }

  void settings() {
    stages();
    path("--settings", options_.settings_file, "Read settings from a TOML file; options override it.");
    for (const SettingText& each : settings_as_text({})) setting(each);
  }

  void setting(std::string_view name) {
    for (const SettingText& each : settings_as_text({})) {
      if (each.info.name == name) setting(each);
    }
  }

  void setting(const SettingText& text) {
    const std::string flag = flag_of(text.info.name);
    std::string help(text.info.help);
    if (!text.is_automatic() && text.value != "none" && !text.value.empty())
      help += " Default: " + text.value + ".";
    CLI::Option* option = nullptr;
    if (text.type == SettingType::boolean) {
      option = app_.add_flag(flag + ",!--no-" + flag.substr(2));
    } else {
      const std::string unit(text.info.unit);
      option = app_.add_option(flag)->type_name((text.info.name == "path" ? "VIEW" : text.syntax) +
                                                (unit.empty() ? "" : " (" + unit + ")"));
    }
    setting_options_.emplace_back(flag,
                                  option->description(help)->group(std::string(text.group))->take_all());
  }

  CLI::App app_;
  Options options_;
  bool opens_window_ = false;
  std::vector<Path> stages_;
  std::vector<std::string> assignments_;
  std::vector<std::pair<std::string, CLI::Option*>> setting_options_;
};

// For a caller that can start a program only through a shell, which is then shown no path or name.
std::vector<std::string> arguments_in(const Path& file) {
  std::ifstream stream(file, std::ios::binary);
  if (!stream) throw InputError("{}: cannot read the arguments", file.string());
  std::vector<std::string> arguments;
  for (std::string each; std::getline(stream, each, '\0');) arguments.push_back(each);
  return arguments;
}

struct Command {
  std::string name;
  std::string description;
  void (OptionParser::*declare)();
  ExitCode (*run)(const Options& options);
};

}  // namespace

std::optional<Invocation> parse_command_line(std::vector<std::string> arguments) {
  if (arguments.size() == 2 && arguments[0] == "--arguments") arguments = arguments_in(arguments[1]);
  const std::vector<Command> commands{
      {"capture", "Beamform to files; needs no display.", &OptionParser::capture, run_capture},
      {"info", "Describe a recording and its plan; without one, list the GL devices.", &OptionParser::info,
       run_info},
      {"simulate", "Write a demo's channel data.", &OptionParser::simulate, run_simulate},
      {"bench", "Measure speed and accuracy on this device.", &OptionParser::bench, run_bench},
      {"serve", "Take frames from a scanner, through the client library.", &OptionParser::serve, run_serve},
  };
  Command chosen{"glbeam", "Real-time ultrasound beamforming. Without a command, opens the window.",
                 &OptionParser::window, run_window};
  std::string footer = "Commands, each with its own --help:\n";
  for (const Command& command : commands)
    footer += fmt::format("  {:<16}{}\n", command.name, command.description);
  footer += "\n";

  const auto named = std::ranges::find(commands, arguments.empty() ? "" : arguments.front(), &Command::name);
  if (named != commands.end()) {
    chosen = *named;
    chosen.name = "glbeam " + named->name;
    arguments.erase(arguments.begin());
    footer.clear();
  }
  OptionParser parser(chosen.name, chosen.description);
  (parser.*chosen.declare)();
  const auto options = parser.parse(std::move(arguments), footer);
  return options ? std::optional(Invocation{chosen.run, *options}) : std::nullopt;
}

}  // namespace glbeam::app

// `mssql-mcp call TOOL --ARG VALUE`: the flags come from the tool's own input schema.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdio>

#include "app/commands/commands.hpp"
#include "app/terminal/output.hpp"
#include "app/terminal/terminal_request.hpp"
#include "base/json.hpp"
#include "base/text.hpp"
#include "mcp/limits.hpp"
#include "platform/encoding.hpp"
#include "platform/terminal.hpp"
#include "tools/list.hpp"

namespace mssql::app {
namespace {

std::string standard_input() {
  platform::use_binary_input();
  std::string bytes;
  std::array<char, 1 << 16> block{};
  while (const std::size_t count = std::fread(block.data(), 1, block.size(), stdin)) {
    if (bytes.append(block.data(), count).size() > mcp::Limits().message_bytes) {
      throw Error(ErrorKind::bad_argument, "Standard input is larger than one message may be.", "Send it in parts.");
    }
  }
  return platform::decode_text(bytes);
}

std::string argument_from_flag(const std::string& value, const std::string& type) {
  if (value == "-") return standard_input();
  if (type == "boolean" && value.empty()) return "true";
  return value;
}

// Values stay strings, since every tool reads its arguments from strings too.
void add_tool_flags(CLI::App& command, const mcp::Tool& tool, Json& arguments) {
  const Json schema = parse_json(tool.input_schema);
  for (const auto& [name, property] : schema.at("properties").get_ref<const Json::object_t&>()) {
    std::string dashed = name;
    std::ranges::replace(dashed, '_', '-');
    const std::string flags = dashed == name ? "--" + name : fmt::format("--{},--{}", name, dashed);
    const std::string type = property.at("type");
    CLI::Option* option = command.add_option_function<std::string>(
        flags,
        [&arguments, key = name, type](const std::string& value) { arguments[key] = argument_from_flag(value, type); },
        property.value("description", ""));
    option->type_name(type == "array" || type == "object" ? "JSON " + type : type);
    if (type == "boolean") option->expected(0, 1);
  }
}

Error disabled_tool(const config::Settings& settings, const std::string& name) {
  for (const config::Connection& connection : settings.connections) {
    const std::string& variable = connection.no_schema_changes_variable;
    if (name != "create_table" || variable.empty()) continue;
    return {ErrorKind::denied, fmt::format("The variable {} disables {}.", variable, name), "Remove it to allow that."};
  }
  return {ErrorKind::denied, fmt::format("The config disables {}.", name), "See `enabled_tools` and `disabled_tools`."};
}

// Runs a tool through the same pipeline as the server, prints its result and returns the exit code.
int run_tool(engine::Workspace& workspace, const std::string& name, const Json& arguments, bool as_json) {
  const std::vector<mcp::Tool> tools = tools::offered_tools(workspace);
  const auto tool = std::ranges::find(tools, name, &mcp::Tool::name);
  if (tool == tools.end()) throw disabled_tool(workspace.settings, name);
  TerminalRequest request;
  const mcp::ToolResult result = tool->call(arguments, request);
  if (result.error) throw Error(*result.error);
  print_result(result.text, as_json);
  return 0;
}

// The name of a tool that is not there may be that of a query on a connection that a fault has disabled.
void print_config_faults(const config::Settings& settings) {
  if (settings.fault && !settings.source.empty()) print_to_stderr(fmt::format("{}\n", settings.fault->what()));
  for (const config::Connection& connection : settings.connections) {
    if (connection.fault) print_to_stderr(fmt::format("{}\n", connection.fault->what()));
  }
}

int call_tool(CommandLine& line, std::vector<std::string> words) {
  // The config's queries are tools too, and --config may come after a tool's flags, so it is looked for first.
  CLI::App config_finder;
  config_finder.allow_extras()->set_help_flag();
  line.add_options(config_finder);
  if (const auto status = parse(config_finder, words)) return *status;
  const auto workspace = open_workspace(line.options);

  // The flags depend on which tool is named, so this command has a parser of its own for the rest of the line.
  CLI::App parser("Runs one tool and prints its result.", "mssql-mcp call");
  parser.footer("--database takes a connection's name. `call read_query --help` describes the flags that tools share.");
  bool as_json = false;
  parser.fallthrough()->require_subcommand(0, 1)->add_flag("--json", as_json, "Print the result as JSON");
  line.add_options(parser);

  Json arguments = Json::object();
  for (const mcp::Tool& tool : tools::every_tool(*workspace)) {
    CLI::App& command = *parser.add_subcommand(tool.name, tool.description);
    if (std::ranges::count(words, tool.name) > 0) add_tool_flags(command, tool, arguments);
  }
  if (const auto status = parse(parser, std::move(words))) {
    if (parser.get_subcommands().empty()) print_config_faults(workspace->settings);
    return *status;
  }
  if (parser.get_subcommands().empty()) {
    print_to_stderr(parser.help());
    return usage_error;
  }
  return run_tool(*workspace, parser.get_subcommands().front()->get_name(), arguments, as_json);
}

}  // namespace

void add_call(CommandLine& line) {
  CLI::App& command = line.add_command("call", "Run one tool: call TOOL --ARG VALUE ... [--json]", [&line] {
    return call_tool(line, line.parser.get_subcommand("call")->remaining());
  });
  command.fallthrough(false)->prefix_command()->set_help_flag();
}

}  // namespace mssql::app

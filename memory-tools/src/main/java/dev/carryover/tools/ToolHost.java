package dev.carryover.tools;

/// The type of program that offers the tools, which determines their names and what their results
/// may refer to.
public enum ToolHost {
  /// The `carryover` command. An MCP client qualifies the names, and the user can run commands.
  COMMAND,
  /// An application, whose own tools share one namespace with the memory tools.
  APPLICATION;

  /// Returns the name of the tool whose unqualified name, `verb`, is ambiguous by itself.
  String getToolName(String verb) {
    return this == COMMAND ? verb : verb + "_memory";
  }
}

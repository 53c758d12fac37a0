package dev.carryover.cli.agent.settings;

import java.util.List;

/// The Carryover commands that an agent's settings name.
///
/// @param hookCommand the shell command of the start hook
/// @param serverCommand the MCP server's executable and arguments; empty if none is registered
public record InstalledCommands(String hookCommand, List<String> serverCommand) {}

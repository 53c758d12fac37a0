package dev.carryover.cli;

import dev.carryover.MemoryException;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.cli.home.ErrorLog;
import dev.carryover.cli.io.Printer;
import dev.carryover.cli.io.Terminal;
import dev.carryover.cli.io.TextStyle;
import picocli.CommandLine;
import picocli.CommandLine.IExecutionExceptionHandler;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/// Reports a command's exception as one line on stderr, and maps it to an exit status.
final class CommandErrorHandler implements IParameterExceptionHandler, IExecutionExceptionHandler {
  private final CarryoverHome home;
  private final Terminal terminal;
  private final Printer stderr;

  CommandErrorHandler(CarryoverHome home, Terminal terminal, boolean colorEnabled) {
    this.home = home;
    this.terminal = terminal;
    stderr = new Printer(terminal.err(), colorEnabled);
  }

  @Override
  public int handleParseException(ParameterException e, String[] args) {
    printError(TextArguments.unescapeText(String.valueOf(e.getMessage())));
    UnmatchedArgumentException.printSuggestions(e, terminal.err());
    stderr.printLine("See `", e.getCommandLine().getCommandSpec().qualifiedName(), " --help`.");
    return CommandLine.ExitCode.USAGE;
  }

  @Override
  public int handleExecutionException(Exception e, CommandLine command, ParseResult parseResult) {
    if (e instanceof MemoryException || e instanceof IllegalArgumentException) {
      printError(String.valueOf(e.getMessage()));
    } else {
      ErrorLog.logError(home, command.getCommandName(), e);
      printError(e.toString());
    }
    return CommandLine.ExitCode.SOFTWARE;
  }

  private void printError(String message) {
    stderr.printLine(TextStyle.RED.applyTo("carryover: "), message);
  }
}

package dev.carryover.cli.hook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.EnumLabels;
import dev.carryover.cli.agent.settings.InstallTarget;
import dev.carryover.cli.agent.settings.InstallTarget.InstallScope;
import dev.carryover.cli.home.CarryoverHome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/// Selects the one hook that responds when hooks are installed in several scopes.
final class HookPrecedence {
  private HookPrecedence() {}

  /// Returns true if the agent also runs the hooks of a scope that precedes that of `request`.
  static boolean hasHigherPrecedenceHook(CarryoverHome home, HookRequest request)
      throws IOException {
    String requestScope = request.payload().getString(HookRequest.SCOPE_FIELD);
    if (requestScope.isEmpty()) {
      return false;
    }
    String hookArguments = " hook " + request.agent().getName();
    for (InstallScope scope : InstallScope.values()) {
      if (scope.name().equalsIgnoreCase(requestScope)) {
        break;
      }
      for (Path directory : request.agent().listHookDirectories(home, scope, request.cwd())) {
        Path file = request.agent().getHookFile(new InstallTarget(home, scope, directory));
        String expectedArguments =
            scope == InstallScope.USER
                ? hookArguments
                : hookArguments + " --scope=" + EnumLabels.of(scope);
        if (Files.isRegularFile(file)
            && new String(Files.readAllBytes(file), UTF_8).contains(expectedArguments)) {
          return true;
        }
      }
    }
    return false;
  }
}

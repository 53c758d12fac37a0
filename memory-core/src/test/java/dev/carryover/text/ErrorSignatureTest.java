package dev.carryover.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ErrorSignatureTest {
  @Test
  void ofIgnoresPathsPositionsAndColors() {
    Optional<String> unixSignature =
        ErrorSignature.of(
            "Exit code 1\n\u001b[31m/home/ana/shop/src/a.ts:12:5 - error TS2307: Cannot find module 'zod'\u001b[0m\nDone in 1.2s");
    Optional<String> windowsSignature =
        ErrorSignature.of(
            "[10:02:11] C:\\work\\blog\\lib\\b.ts:7:1 - error TS2307: Cannot find module 'zod'\r\n");
    assertThat(unixSignature)
        .contains("error ts2307 cannot find module zod")
        .isEqualTo(windowsSignature);
    assertThat(ErrorSignature.of("/bin/bash: line 1: python: command not found"))
        .isPresent()
        .isEqualTo(ErrorSignature.of("bash: python: command not found"));
  }

  @Test
  void ofDistinguishesMissingModules() {
    assertThat(ErrorSignature.of("Error: Cannot find module '@acme/a'"))
        .isPresent()
        .isNotEqualTo(ErrorSignature.of("Error: Cannot find module '@acme/b'"));
    assertThat(ErrorSignature.of("Error: Cannot find module './a.js'"))
        .isNotEqualTo(ErrorSignature.of("Error: Cannot find module 'zod'"));
  }

  @Test
  void ofAcceptsHyphenatedModuleName() {
    assertThat(ErrorSignature.of("Error: Cannot find module 'left-pad'"))
        .contains("error cannot find module left-pad");
  }

  @Test
  void ofUsesFirstMessageOnlyWhenOutputIsShort() {
    String output = "Exit code 1\nThese paths are ignored:\ndocs/plans\nhint: Use -f\n";
    assertThat(ErrorSignature.of(output)).contains("these paths are ignored docs/plans");
    assertThat(ErrorSignature.of(output + "checking a unit\n".repeat(20))).isEmpty();
  }

  @Test
  void ofSkipsWarningsAndStackFrames() {
    String output =
        "npm warn deprecated glob@7: no longer supported\nTraceback (most recent call last):\n  File \"/a/b.py\", line 3\nModuleNotFoundError: No module named 'yaml'";
    assertThat(ErrorSignature.of(output)).contains("modulenotfounderror no module named yaml");
  }

  @Test
  void ofFindsErrorAtEndOfLongOutput() {
    assertThat(ErrorSignature.of("compiling a unit\n".repeat(5_000) + "error: linker cc not found"))
        .contains("error linker cc not found");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "Exit code 1",
        "Error",
        "3 tests failed",
        "BUILD FAILED in 2s",
        "ls: cannot access '/a/b': No such file or directory",
        "Error: Cannot find module '/home/ana/a.js'",
        "Command timed out after 2m"
      })
  void ofReturnsEmptyWhenOutputIsGeneric(String output) {
    assertThat(ErrorSignature.of(output)).isEmpty();
  }
}

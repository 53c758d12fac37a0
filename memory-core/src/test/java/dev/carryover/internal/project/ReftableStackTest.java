package dev.carryover.internal.project;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// Git wrote the fixtures with 512-byte blocks, so each has several blocks of refs and of logs.
/// `first-reflog-line.txt` is from the same repository after `git refs migrate --ref-format=files`.
class ReftableStackTest {
  @TempDir private Path root;

  @ParameterizedTest
  @ValueSource(strings = {"sha1", "sha256"})
  void checkoutReadsBranchesAndReflog(String objectFormat) throws Exception {
    Path gitDirectory = copyFixture(objectFormat);
    Checkout checkout = Checkout.findCheckoutAt(root).orElseThrow();

    assertThat(checkout.readBranch()).isEqualTo("feature/größe");
    assertThat(checkout.readDefaultBranch()).isEqualTo("trunk");
    assertThat(checkout.getRepositoryKey()).startsWith("birth:");
    assertThat(new ReftableStack(gitDirectory).findFirstReflogLine("HEAD"))
        .hasValue(
            Files.readString(getFixture(objectFormat).resolve("first-reflog-line.txt")).strip());
    assertThat(new ReftableStack(gitDirectory).findSymbolicRef("refs/heads/main")).isEmpty();
  }

  @Test
  void readBranchReturnsNoBranchWhenTableIsTruncated() throws Exception {
    Path listFile = copyFixture("sha1").resolve(ReftableStack.TABLE_LIST);
    Path table = listFile.resolveSibling(Files.readAllLines(listFile).getLast());
    Files.write(table, Arrays.copyOf(Files.readAllBytes(table), 10));

    assertThat(Checkout.findCheckoutAt(root).orElseThrow().readBranch())
        .isEqualTo(Checkout.NO_BRANCH);
  }

  private Path copyFixture(String objectFormat) throws IOException, URISyntaxException {
    Path tables = Files.createDirectories(root.resolve(".git/reftable"));
    Files.writeString(root.resolve(".git/HEAD"), "ref: refs/heads/.invalid\n");
    try (Stream<Path> files = Files.list(getFixture(objectFormat).resolve("reftable"))) {
      for (Path file : files.toList()) {
        Files.copy(file, tables.resolve(file.getFileName()));
      }
    }
    return root.resolve(".git");
  }

  private static Path getFixture(String objectFormat) throws URISyntaxException {
    return Path.of(ReftableStackTest.class.getResource("/reftable/" + objectFormat).toURI());
  }
}

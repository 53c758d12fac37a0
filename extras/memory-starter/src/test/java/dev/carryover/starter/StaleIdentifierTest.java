package dev.carryover.starter;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Mark;
import dev.carryover.Memory;
import dev.carryover.Note;
import dev.carryover.ProjectMemory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StaleIdentifierTest extends EngineTestBase {
  private static final String TEXT = "Invoices are rounded in `Cart.total()`, never in `Ledger`";
  private static final String SOURCE = "class Cart { total() {} }";

  private Path root;
  private Path sourceFile;
  private ProjectMemory project;

  @BeforeEach
  void createProject() throws IOException {
    root = createRepository("store");
    sourceFile = Files.createDirectories(root.resolve("src/billing")).resolve("cart.ts");
    Files.writeString(sourceFile, SOURCE);
    project = engine.project(root);
  }

  private Optional<String> findMissingNames() {
    return ((Memory) project.recall("invoices").getFirst().item()).mark(Mark.MISSING);
  }

  @ParameterizedTest
  @ValueSource(strings = {"src/billing/cart.ts", "src/billing", "src/**", "*.ts", "**/cart.*"})
  void recallFlagsMemoryOnlyWhileIdentifierIsGone(String glob) throws IOException {
    project.remember(Note.of(TEXT).withPaths(glob));
    assertThat(findMissingNames()).isEmpty();
    Files.writeString(root.resolve("notes.txt"), SOURCE);
    Files.writeString(sourceFile, SOURCE.replace("total", "subtotal"));
    assertThat(findMissingNames()).contains("the identifier total");
    Files.writeString(sourceFile, SOURCE);
    assertThat(findMissingNames()).isEmpty();
  }

  @Test
  void recallFlagsImportedMemoryWhenFileIsDeleted() throws IOException {
    Files.writeString(sourceFile, "// GitHub\nconst taxRate = 1");
    Memory memory =
        Memory.builder("Invoices on GitHub use taxRate", clock.instant())
            .paths(List.of("src/billing/cart.ts"))
            .build();
    project.getDataTransfer().importMemories(List.of(memory), false);
    Files.delete(sourceFile);
    assertThat(findMissingNames()).contains("the identifier taxRate");
  }

  @Test
  void recallDoesNotFlagMemoryWhenIdentifierMovesToFileBeyondReadLimit() throws IOException {
    project.remember(Note.of(TEXT).withPaths("src/**"));
    Files.writeString(sourceFile, "");
    Files.writeString(root.resolve("src/large.ts"), " ".repeat(600_000) + SOURCE);
    assertThat(findMissingNames()).isEmpty();
  }

  @Test
  void editDropsIdentifiersOfPreviousPaths() {
    String id = project.remember(Note.of(TEXT).withPaths("src/**")).memory().id();
    project.getMemories().edit(id, memory -> memory.paths(List.of("docs/**")));
    assertThat(findMissingNames()).isEmpty();
  }

  @Test
  void rememberReadsNoFileOutsideProject() throws IOException {
    Path outside = Files.createDirectories(tempDirectory.resolve("outside"));
    Files.writeString(outside.resolve("cart.ts"), SOURCE);
    Files.createSymbolicLink(root.resolve("link"), outside);
    Note note = Note.of(TEXT).withPaths("../outside/**", "link/cart.ts", "link");
    assertThat(project.remember(note).memory().mark(Mark.NAMES)).isEmpty();
  }
}

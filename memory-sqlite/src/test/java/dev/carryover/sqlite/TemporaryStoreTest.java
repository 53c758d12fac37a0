package dev.carryover.sqlite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Project;
import dev.carryover.spi.Options;
import dev.carryover.store.MemoryStore;
import dev.carryover.store.Tables;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TemporaryStoreTest {
  private static MemoryStore openStore() {
    return new SqliteProvider().create(new Options("store", Map.of("path", ":memory:"), false));
  }

  private static List<Path> listTemporaryDatabases() throws IOException {
    try (Stream<Path> files = Files.list(Path.of(System.getProperty("java.io.tmpdir")))) {
      return files.filter(file -> Files.exists(file.resolve("memory.db"))).toList();
    }
  }

  @Test
  void memoryPathSelectsPrivateDatabaseThatIsDeletedOnClose() throws IOException {
    List<Path> existingDatabases = listTemporaryDatabases();
    Project project = new Project("shop", "shop", Optional.empty());

    try (MemoryStore store = openStore();
        MemoryStore otherStore = openStore()) {
      store.write(
          "",
          tables -> {
            tables.putProject(project);
            return true;
          });
      assertThat(store.read("", Tables::listProjects)).containsExactly(project);
      assertThat(otherStore.read("", Tables::listProjects)).isEmpty();
    }

    assertThat(Path.of(":memory:")).doesNotExist();
    assertThat(listTemporaryDatabases()).isSubsetOf(existingDatabases);
  }
}

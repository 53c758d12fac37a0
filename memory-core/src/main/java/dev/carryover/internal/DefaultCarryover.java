package dev.carryover.internal;

import dev.carryover.Carryover;
import dev.carryover.Kind;
import dev.carryover.Owner;
import dev.carryover.internal.storage.IdValidator;
import dev.carryover.spi.MemoryListener;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;

/// The implementation of [Carryover]. It is also the default owner, which the CLI uses.
final class DefaultCarryover extends DefaultOwner implements Carryover {
  /// The id of the default owner. The id of any other owner is never blank.
  private static final String DEFAULT_OWNER_ID = "";

  private final EngineServices services;

  DefaultCarryover(EngineServices services) {
    super(services, DEFAULT_OWNER_ID);
    this.services = services;
  }

  @Override
  public Owner owner(String id) {
    IdValidator.requireWellFormed("owner id", id);
    return new DefaultOwner(services, id);
  }

  @Override
  public List<String> listOwners() {
    return services.store().listOwners().stream()
        .filter(id -> !id.equals(DEFAULT_OWNER_ID))
        .sorted()
        .toList();
  }

  @Override
  public void addListener(MemoryListener listener) {
    services.listeners().add(Objects.requireNonNull(listener, "listener"));
  }

  @Override
  public void createBackup(Path target) {
    services.store().writeBackup(target);
  }

  @Override
  public List<String> checkIntegrity() {
    return services.store().checkIntegrity();
  }

  @Override
  public Kind classifyKind(String text) {
    return services.analyzer().classifyKind(text);
  }

  @Override
  public void close() {
    services.runningExtractions().close();
    // The store is closed first, so that no later write uses a closed redactor.
    try {
      services.store().close();
    } finally {
      services.plugins().close();
    }
  }
}

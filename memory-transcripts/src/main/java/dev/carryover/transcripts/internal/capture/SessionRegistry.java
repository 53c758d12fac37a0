package dev.carryover.transcripts.internal.capture;

import dev.carryover.SessionOrigin;
import java.util.Optional;

/// The facts that hooks recorded while a session ran, and that its transcript lacks.
public interface SessionRegistry {
  /// Returns where `session` was started, if that was recorded.
  Optional<SessionOrigin> findOrigin(String session);

  /// Returns true if the user turned memory off for `session`.
  boolean isDisabled(String session);

  /// Returns a registry that contains no session.
  static SessionRegistry createEmpty() {
    return new SessionRegistry() {
      @Override
      public Optional<SessionOrigin> findOrigin(String session) {
        return Optional.empty();
      }

      @Override
      public boolean isDisabled(String session) {
        return false;
      }
    };
  }
}

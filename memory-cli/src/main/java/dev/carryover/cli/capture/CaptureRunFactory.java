package dev.carryover.cli.capture;

import dev.carryover.Carryover;
import dev.carryover.SessionOrigin;
import dev.carryover.cli.capture.SessionMarkerStore.SessionFlag;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.cli.home.Config;
import dev.carryover.cli.home.ConfigKey;
import dev.carryover.transcripts.internal.capture.CaptureRun;
import dev.carryover.transcripts.internal.capture.SessionRegistry;
import java.util.Optional;

/// Builds a [CaptureRun] from the user's configuration and the files that the hooks write.
public final class CaptureRunFactory {
  private record HookSessionRegistry(SessionOriginStore origins, SessionMarkerStore markers)
      implements SessionRegistry {
    @Override
    public Optional<SessionOrigin> findOrigin(String session) {
      return origins.findOrigin(session);
    }

    @Override
    public boolean isDisabled(String session) {
      return markers.hasFlag(session, SessionFlag.OFF);
    }
  }

  private CaptureRunFactory() {}

  /// Creates a run without a time limit.
  public static CaptureRun createRun(CarryoverHome home, Carryover engine) {
    return new CaptureRun(
        home,
        engine,
        new HookSessionRegistry(new SessionOriginStore(home), new SessionMarkerStore(home)),
        Config.load(home).getBoolean(ConfigKey.TRUST_HEADLESS));
  }
}

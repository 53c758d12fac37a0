package dev.carryover.chat;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.carryover.ContextRequest;
import dev.carryover.InjectedContext;
import dev.carryover.Memory;
import dev.carryover.ProjectMemory;
import dev.carryover.Status;
import java.time.Duration;
import java.util.List;

/// Keeps the brief of each running conversation, so that its system message stays identical and a
/// provider can cache the prompt. An evicted brief is built again.
final class BriefCache {
  private static final int ENTRY_OVERHEAD_CHARS = 400;

  /// Providers discard a cached prompt after an hour at most.
  private static final Duration IDLE_TIMEOUT = Duration.ofHours(1);

  private static final Duration MAX_AGE = Duration.ofDays(1);

  /// The cache of all adapters, so that the limit holds however many an application creates.
  static final BriefCache SHARED = new BriefCache(8_000_000);

  /// A brief, and the ids and texts of its memories.
  record Brief(String markdown, List<String> ids, List<String> texts) {
    static final Brief EMPTY = new Brief("", List.of(), List.of());
  }

  private record Key(String cacheToken, ContextRequest request) {}

  private final Cache<Key, Brief> briefs;

  BriefCache(long maxChars) {
    briefs =
        Caffeine.newBuilder()
            .maximumWeight(maxChars)
            .weigher((Key _, Brief brief) -> ENTRY_OVERHEAD_CHARS + 2 * brief.markdown().length())
            .expireAfterAccess(IDLE_TIMEOUT)
            .expireAfterWrite(MAX_AGE)
            .executor(Runnable::run)
            .build();
  }

  /// Returns the previous brief for `request`, unless any of the owner's data was erased or one of
  /// its memories was edited, archived or superseded.
  Brief getBrief(ProjectMemory project, ContextRequest request) {
    Key key = new Key(project.getMemories().getCacheToken(), request);
    Brief brief = briefs.getIfPresent(key);
    if (brief == null || !isCurrent(project, brief)) {
      InjectedContext context = project.brief(request);
      brief =
          new Brief(
              context.markdown(),
              context.hits().stream().map(hit -> hit.item().id()).toList(),
              context.hits().stream().map(hit -> hit.item().text()).toList());
      briefs.put(key, brief);
    }
    return brief;
  }

  private static boolean isCurrent(ProjectMemory project, Brief brief) {
    return brief.ids().stream()
        .flatMap(id -> project.findItem(id).stream())
        .filter(item -> item instanceof Memory memory && memory.status() == Status.ACTIVE)
        .map(item -> item.text())
        .toList()
        .equals(brief.texts());
  }
}

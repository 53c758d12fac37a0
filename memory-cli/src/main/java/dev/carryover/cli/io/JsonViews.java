package dev.carryover.cli.io;

import dev.carryover.Entry;
import dev.carryover.Hit;
import dev.carryover.Injection;
import dev.carryover.Item;
import dev.carryover.Memory;
import dev.carryover.Project;
import dev.carryover.Session;
import dev.carryover.Source;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;

/// Converts API values to maps for [Json]. Scripts depend on the field names.
public final class JsonViews {
  private JsonViews() {}

  /// Returns the fields of a memory or a journal entry.
  public static Map<String, Object> of(Item item) {
    Map<String, Object> view = new LinkedHashMap<>();
    view.put("id", item.id());
    view.put("text", item.text());
    view.put("time", item.time());
    if (item instanceof Memory memory) {
      putMemoryFields(memory, view);
    } else if (item instanceof Entry entry) {
      view.put("role", entry.turn().role());
      view.put("act", entry.turn().act());
      putIfNotEmpty(view, "speaker", entry.turn().speaker());
      putIfNotEmpty(view, "branch", entry.turn().branch());
    }
    view.put("sources", item.sources().stream().map(JsonViews::of).toList());
    return view;
  }

  /// Returns the fields of the hit's item, its type and its score. If `explain` is true, the
  /// score's components are included.
  public static Map<String, Object> of(Hit hit, boolean explain) {
    Map<String, Object> view = of(hit.item());
    view.put("type", getTypeName(hit.item()));
    view.put("score", hit.score());
    if (explain) {
      view.put("evidence", hit.evidence());
      view.put("parts", new TreeMap<>(hit.parts()));
    }
    return view;
  }

  /// Returns the fields of `session` and its handoff.
  public static Map<String, Object> of(Session session) {
    Map<String, Object> view = new LinkedHashMap<>();
    view.put("id", session.id());
    view.put("agent", session.agent());
    view.put("started", session.started());
    view.put("last", session.last());
    view.put("branch", session.branch());
    view.put("prompts", session.prompts());
    view.put("task", session.handoff().task());
    view.put("latest", session.handoff().latest());
    view.put("stopped", session.handoff().stopped());
    view.put("todos", session.handoff().todos());
    view.put("files", session.handoff().files());
    view.put("next_step", session.handoff().nextStep());
    view.put("commands", session.handoff().commands());
    view.put("title", session.handoff().title());
    view.put("summary", session.handoff().summary());
    return view;
  }

  /// Returns the fields of `project`.
  public static Map<String, Object> of(Project project) {
    Map<String, Object> view = new LinkedHashMap<>();
    view.put("id", project.id());
    view.put("name", project.name());
    project.root().ifPresent(root -> view.put("root", root.toString()));
    return view;
  }

  /// Returns the fields of an entry of the injection log.
  public static Map<String, Object> of(Injection injection) {
    Map<String, Object> view = new LinkedHashMap<>();
    view.put("time", injection.time());
    view.put("moment", injection.trigger());
    view.put("session", injection.session());
    view.put("tokens", injection.tokens());
    return view;
  }

  private static Map<String, Object> of(Source source) {
    Map<String, Object> view = new LinkedHashMap<>();
    view.put("agent", source.agent());
    view.put("session", source.session());
    view.put("turn", source.turn());
    putIfNotEmpty(view, "quote", source.quote());
    return view;
  }

  /// Returns `memory` or `turn`.
  public static String getTypeName(Item item) {
    return item instanceof Memory ? "memory" : "turn";
  }

  private static void putMemoryFields(Memory memory, Map<String, Object> view) {
    view.put("kind", memory.kind());
    view.put("scope", memory.scope());
    view.put("status", memory.status());
    view.put("origin", memory.origin());
    view.put("confidence", memory.confidence());
    view.put("pinned", memory.pinned());
    view.put("tags", memory.tags());
    view.put("always_apply", memory.alwaysApply());
    view.put("keywords", memory.keywords());
    view.put("paths", memory.paths());
    view.put("commands", memory.commands());
    view.put("confirmed", memory.confirmed());
    view.put("confirmations", memory.confirmations());
    memory.used().ifPresent(lastUsed -> view.put("used", lastUsed));
    view.put("uses", memory.uses());
    memory.until().ifPresent(until -> view.put("until", until));
    view.put("marks", new TreeMap<>(memory.marks()));
  }

  private static void putIfNotEmpty(Map<String, Object> view, String name, String text) {
    if (!text.isEmpty()) {
      view.put(name, text);
    }
  }
}

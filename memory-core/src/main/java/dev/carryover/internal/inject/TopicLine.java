package dev.carryover.internal.inject;

import dev.carryover.Memory;
import dev.carryover.Status;
import dev.carryover.text.MarkdownEscaper;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Formats the last line of a brief, which tells the agent what a search can find.
final class TopicLine {
  /// The maximum length of the line, in chars.
  static final int MAX_LENGTH = 200;

  private static final int MAX_TOPIC_COUNT = 5;

  private TopicLine() {}

  /// Returns the line for `memoryCount` memories that are not in the brief. The topics are the
  /// tags, files and names that most of `sampleMemories` have.
  static String formatLine(String recallTool, long memoryCount, List<Memory> sampleMemories) {
    StringBuilder line =
        new StringBuilder("Use ").append(recallTool).append(" to search past sessions");
    if (memoryCount > 0) {
      line.append(" and ")
          .append(memoryCount)
          .append(memoryCount == 1 ? " more memory" : " more memories");
    }
    int topicCount = 0;
    for (String topic : rankTopics(sampleMemories)) {
      if (topicCount < MAX_TOPIC_COUNT
          && line.length() + topic.length() < MAX_LENGTH - ", on .\n".length()) {
        line.append(topicCount++ == 0 ? ", on " : ", ").append(topic);
      }
    }
    return MarkdownEscaper.escapeInline(line.toString()) + ".\n";
  }

  private static List<String> rankTopics(List<Memory> memories) {
    Map<String, Integer> memoryCounts = new LinkedHashMap<>();
    for (Memory memory : memories) {
      if (memory.status() == Status.ACTIVE) {
        Set<String> topics = new LinkedHashSet<>(memory.tags());
        topics.addAll(IdentifierScanner.findNames(memory.text()));
        topics.addAll(IdentifierScanner.findIdentifiers(String.join(" ", memory.paths())));
        for (String topic : topics) {
          memoryCounts.put(topic, memoryCounts.getOrDefault(topic, 0) + 1);
        }
      }
    }
    List<String> topics = new ArrayList<>(memoryCounts.keySet());
    topics.sort((first, second) ->
        memoryCounts.getOrDefault(second, 0) - memoryCounts.getOrDefault(first, 0));
    return topics;
  }
}

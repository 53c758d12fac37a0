package dev.carryover.internal.inject;

import dev.carryover.ContextExplainer.Decision;
import dev.carryover.ContextExplainer.Explanation;
import dev.carryover.Hit;
import dev.carryover.InjectedContext;
import dev.carryover.Injection;
import dev.carryover.Item;
import dev.carryover.Memory;
import dev.carryover.text.TermOverlap;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/// The items that are chosen for one context, and the reason for each decision. Every selector
/// offers its items here, so an explanation cannot differ from what is injected.
final class ContextSelection {
  private static final String OVER_BUDGET = "it exceeds the remaining token budget";

  private final InjectionHistory history;
  private final Injection.Trigger trigger;
  private final ContextRenderer renderer;
  private final Map<Set<String>, TermOverlap.DuplicateFilter> duplicateFiltersByPaths =
      new HashMap<>();
  private final Map<String, Decision> decisionsById = new LinkedHashMap<>();

  ContextSelection(InjectionHistory history, Injection.Trigger trigger, ContextRenderer renderer) {
    this.history = history;
    this.trigger = trigger;
    this.renderer = renderer;
  }

  ContextRenderer getRenderer() {
    return renderer;
  }

  boolean hasDecision(Item item) {
    return decisionsById.containsKey(item.id());
  }

  /// Includes the memory of `hit` unless a rule that applies to every context excludes it.
  ///
  /// @param reason why the selector chose the memory
  /// @return true if the memory is included
  boolean offerMemory(String heading, Hit hit, String reason) {
    Memory memory = (Memory) hit.item();
    Optional<String> exclusion = findExclusionReason(heading, memory);
    if (exclusion.isEmpty() && !addIfDistinct(heading, hit, memory)) {
      exclusion = Optional.of("it repeats an included memory");
    }
    if (exclusion.isPresent()) {
      excludeItem(memory, reason + ", but " + exclusion.get());
      return false;
    }
    decisionsById.put(memory.id(), new Decision(memory, true, reason));
    return true;
  }

  /// Adds `memory` and returns true, unless it restates an included memory with the same `paths`.
  private boolean addIfDistinct(String heading, Hit hit, Memory memory) {
    return duplicateFiltersByPaths
        .computeIfAbsent(Set.copyOf(memory.paths()), _ -> new TermOverlap.DuplicateFilter())
        .addIfDistinct(memory.text(), () -> renderer.addMemory(heading, hit, memory));
  }

  private Optional<String> findExclusionReason(String heading, Memory memory) {
    Optional<String> ineligibility = history.findIneligibilityReason(memory);
    if (ineligibility.isPresent()) {
      return ineligibility;
    } else if (history.isRedundant(memory, trigger)) {
      return Optional.of("this session has already received it");
    } else if (renderer.isFull()) {
      return Optional.of("the limit on items (" + renderer.getItemCount() + ") is reached");
    }
    return renderer.canFit(heading, memory) ? Optional.empty() : Optional.of(OVER_BUDGET);
  }

  /// Includes `quote`, a part of the turn of `hit`, and returns true if it is within the budget.
  boolean offerQuote(String heading, Hit hit, String quote, String reason) {
    boolean included = renderer.addQuote(heading, hit, quote);
    decisionsById.put(
        hit.item().id(),
        new Decision(hit.item(), included, included ? reason : reason + ", but " + OVER_BUDGET));
    return included;
  }

  /// Records that `item` is not included, unless it already has a decision.
  void excludeItem(Item item, String reason) {
    decisionsById.putIfAbsent(item.id(), new Decision(item, false, reason));
  }

  /// Renders the context without a footer, and logs it.
  Explanation completeSelection() {
    return completeSelection(renderer.renderContext());
  }

  /// Logs `context`, which the renderer has produced.
  Explanation completeSelection(InjectedContext context) {
    if (!context.isEmpty() || trigger == Injection.Trigger.START) {
      history.recordInjections(renderer.createInjections(history.getSessionId(), trigger, context));
    }
    List<Decision> decisions = new ArrayList<>(decisionsById.values());
    decisions.sort((first, second) -> Boolean.compare(second.included(), first.included()));
    return new Explanation(context, List.copyOf(decisions));
  }
}

package dev.carryover.starter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.carryover.Filter;
import dev.carryover.Mark;
import dev.carryover.Memories;
import dev.carryover.Memory;
import dev.carryover.MemoryNotFoundException;
import dev.carryover.Note;
import dev.carryover.Scope;
import dev.carryover.Status;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/// Version checks, undo, and the restoration of a memory that has been replaced.
class AtomicChangeTest extends EngineTestBase {
  private Memory replaceMemory(Memory memory, String text) {
    return shop.remember(Note.of(text).replacing(memory.id())).memory();
  }

  @Test
  void applyChangesStoresNothingWhenVersionDiffersOrChangeFails() {
    Memories memories = shop.getMemories();
    Memory stripe = shop.remember("Payments go through Stripe").memory();
    Memory adyen = replaceMemory(stripe, "Payments go through Adyen");

    assertThatThrownBy(() ->
            memories.applyChanges(
                Map.of(stripe.id(), Memories.computeVersion(stripe)),
                editor -> editor.confirm(stripe.id())))
        .isInstanceOf(Memories.ConflictException.class)
        .hasMessageContaining(stripe.id());
    assertThatThrownBy(() ->
            memories.applyChanges(
                Map.of(), editor -> List.of(adyen.id(), "absent").forEach(editor::archive)))
        .isInstanceOf(MemoryNotFoundException.class);
    assertThat(listMemories(shop, Filter.LIVE)).containsExactly(adyen);
  }

  @Test
  void restoreAndConfirmSupersedeTheLiveReplacement() {
    Memory stripe = shop.remember("Payments go through Stripe").memory();
    Memory adyen = replaceMemory(stripe, "Payments go through Adyen");
    Memory mollie = replaceMemory(adyen, "Payments go through Mollie");

    shop.getMemories().restore(stripe.id());
    assertThat(listMemories(shop, Filter.LIVE)).map(Memory::id).containsExactly(stripe.id());
    assertThat(shop.getMemories().get(mollie.id()).mark(Mark.SUPERSEDED_BY)).contains(stripe.id());

    shop.getMemories().confirm(adyen.id());
    assertThat(listMemories(shop, Filter.LIVE)).map(Memory::id).containsExactly(adyen.id());
  }

  @Test
  void restoreRevertsTheTextWhenMemoryIsPreviousVersion() {
    Memories memories = shop.getMemories();
    String id = shop.remember("Staging listens on 8443").memory().id();
    memories.edit(id, builder -> builder.text("Staging listens on 9443"));

    assertThat(memories.restore(memories.listHistory(id).getFirst().id()).id()).isEqualTo(id);
    assertThat(listMemories(shop, Filter.LIVE))
        .map(Memory::text)
        .containsExactly("Staging listens on 8443");
    assertThat(memories.listHistory(id)).map(Memory::text).contains("Staging listens on 9443");
  }

  @Test
  void revertReturnsEveryAffectedMemoryToItsVersion() {
    Memories memories = shop.getMemories();
    Memory stripe = shop.remember("Payments go through Stripe").memory();
    Memory adyen = replaceMemory(stripe, "Payments go through Adyen");
    Memories.ChangeSet changeSet =
        memories.applyChanges(
            Map.of(),
            editor -> {
              editor.confirm(stripe.id());
              editor.edit(stripe.id(), builder -> builder.text("Use Stripe").scope(Scope.USER));
            });

    changeSet.revert();

    assertThat(changeSet.listChanges())
        .hasSize(2)
        .allSatisfy(change ->
            assertThat(Memories.computeVersion(memories.get(change.before().id())))
                .isEqualTo(Memories.computeVersion(change.before())));
    assertThat(memories.get(adyen.id()).status()).isEqualTo(Status.ACTIVE);
    assertThatThrownBy(changeSet::revert).isInstanceOf(Memories.ConflictException.class);
  }

  @Test
  void revertFailsWhenPreviousTextWasErased() {
    Memories memories = shop.getMemories();
    String id = shop.remember("The office door code is on the fridge").memory().id();
    Memories.ChangeSet changeSet =
        memories.applyChanges(
            Map.of(), editor -> editor.edit(id, builder -> builder.text("Ask at reception")));
    shop.forget(List.of(memories.listHistory(id).getFirst().id()));

    assertThatThrownBy(changeSet::revert).isInstanceOf(Memories.ConflictException.class);
    assertThat(listMemories(shop, Filter.ALL)).noneMatch(memory -> memory.text().contains("door"));
  }
}

package dev.carryover.cli.viewer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Filter;
import dev.carryover.Memory;
import dev.carryover.Note;
import dev.carryover.Origin;
import dev.carryover.ProjectMemory;
import dev.carryover.Status;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.Point;

/// An action changes only the memory and the version that the user saw, and can be undone.
class ViewerActionTest extends BrowserTestBase {
  private long countMemories(Status status) {
    return user.getProjectMemory().getMemories().count(Filter.ALL.withStatuses(status));
  }

  private String getCurrentText() {
    return browser.getText(".finding.current a.text");
  }

  @Test
  void cursorStaysOnItsMemoryAcrossSubpagesAndNewFindings() {
    List<String> ids = addNotes(8, Status.CANDIDATE);
    openPage("review");
    browser.pressKeys("jjjjj");
    browser.pressKeyAndWaitForPage("e");
    browser.clickAndWaitForPage("[data-cancel]");
    browser.pressKeyAndWaitForPage("f");
    browser.goBack();
    browser.waitUntil(() -> getCurrentText().equals("Note 5"));

    browser.pressKeyAndWaitForPage("e");
    user.addMemory("A newer candidate", memory -> memory.status(Status.CANDIDATE));
    browser.findElement("textarea[name=text]").sendKeys(" edited");
    browser.runAndWaitForPage(() ->
        browser.findElement("textarea[name=text]").sendKeys(Keys.chord(Keys.CONTROL, Keys.ENTER)));
    browser.pressKeyAndWaitForPage("c");

    assertThat(getStatus(ids.get(5))).isEqualTo(Status.ACTIVE);
    assertThat(user.getMemory(ids.get(5)).text()).contains("edited");
    assertThat(getCurrentText()).isEqualTo("Note 6");
    browser.pressKeyAndWaitForPage("u");
    assertThat(countMemories(Status.ACTIVE)).isZero();
    assertThat(getCurrentText()).contains("edited");
  }

  @Test
  void queueIgnoresDoubleClickAndKeysForOutdatedOrInvisibleFinding() {
    List<String> ids = addNotes(20, Status.CANDIDATE);
    openPage("review");
    Point button = browser.findElement(".finding.current [data-key=c]").getLocation().moveBy(9, 9);
    browser.runAndWaitForPage(() -> browser.clickAtPoint(button.x, button.y, 1));
    browser.clickAtPoint(button.x, button.y, 2);
    browser.runAndWaitForPage(() ->
        browser.executeScript(
            "for (const key of 'ca') document.body.dispatchEvent("
                + "new KeyboardEvent('keydown', {key, bubbles: true}))"));
    assertThat(getResultLines()).containsExactly("Confirmed “Note 1”");

    browser.executeScript("scrollTo(0, 2 * innerHeight)");
    browser.pressKeys("a");
    String visibleText = getCurrentText();
    assertThat(visibleText).isNotEqualTo("Note 2");
    browser.pressKeyAndWaitForPage("a");

    assertThat(getResultLines()).containsExactly("Archived “" + visibleText + "”");
    assertThat(getStatus(ids.get(2))).isEqualTo(Status.CANDIDATE);
    assertThat(countMemories(Status.ACTIVE)).isEqualTo(2);
    assertThat(countMemories(Status.ARCHIVED)).isOne();
  }

  @Test
  void actionReportsConflictWhenMemoryChangedElsewhere() {
    String id = user.addMemory("Deploy on Tuesdays", memory -> memory.status(Status.CANDIDATE));
    openPage("review");
    String newId =
        user.getProjectMemory().remember(Note.of("Deploy on Fridays").replacing(id)).memory().id();
    browser.pressKeyAndWaitForPage("c");
    assertThat(browser.getText(".toast.result.warning")).contains("now superseded", "Tuesdays");
    assertThat(getStatus(id)).isEqualTo(Status.SUPERSEDED);

    openPage("memory?edit=1&id=" + newId);
    assertThat(browser.findElements("[formaction]")).as("buttons that discard the input").isEmpty();
    user.runCommand("edit", newId, "--text", "Deploy on Mondays").assertSuccess();
    browser.findElement("[name=tags]").sendKeys("release", Keys.ENTER);
    browser.waitUntil(() -> browser.getText(".edit .notice").contains("Deploy on Mondays"));
    assertThat(browser.findElement("[name=tags]").getDomProperty("value")).isEqualTo("release");
    assertThat(user.getMemory(newId).text()).isEqualTo("Deploy on Mondays");
  }

  @Test
  void restoreNamesSupersededMemoryAndUndoRevertsBoth() {
    String id = user.addMemory("Deploy on Tuesdays", memory -> memory.status(Status.CANDIDATE));
    String newId =
        user.getProjectMemory().remember(Note.of("Deploy on Fridays").replacing(id)).memory().id();
    openPage("memory?id=" + id);
    browser.clickAndWaitForPage("[formaction=restore]");
    assertThat(getResultLines())
        .containsExactly(
            "Restored as unconfirmed “Deploy on Tuesdays”", "Superseded “Deploy on Fridays”");

    browser.clickAndWaitForPage("[data-key=u]");
    assertThat(getStatus(id)).isEqualTo(Status.SUPERSEDED);
    assertThat(getStatus(newId)).isEqualTo(Status.ACTIVE);
  }

  @Test
  void listRetainsPositionAndIgnoresEnterOnCheckbox() {
    List<String> ids = addNotes(80, Status.CANDIDATE);
    openPage("memories?q=note&offset=50");
    String checkedId = browser.findElements("[data-row-id]").get(20).getDomAttribute("data-row-id");
    String row = getRowSelector(checkedId);
    browser.executeScript(
        "arguments[0].scrollIntoView({block: 'center'})", browser.findElement(row));
    browser.findElement(row + " [name=memory]").click();
    browser.pressKeys(Keys.ENTER);
    String script =
        "return [location.search.includes('offset=50&q=note'), scrollY,"
            + " document.querySelectorAll('[name=memory]:checked').length,"
            + " document.activeElement.closest('[data-row-id]').dataset.rowId]";
    Object expectedPosition = browser.executeScript(script);
    assertThat((Long) browser.executeScript("return Math.round(scrollY)")).isPositive();

    browser.clickAndWaitForPage(row + " a.text");
    browser.goBack();
    assertThat(browser.executeScript(script)).isEqualTo(expectedPosition);
    browser.clickAndWaitForPage(row + " .row-actions a");
    browser.clickAndWaitForPage("[data-cancel]");
    assertThat(browser.executeScript(script)).isEqualTo(expectedPosition);
    assertThat(browser.getText(":focus")).isEqualTo("Edit");
    assertThat(countMemories(Status.CANDIDATE)).isEqualTo(ids.size());
    assertThat(browser.getTexts("[name=status] option")).contains(browser.getText(row + " .chip"));
  }

  @Test
  void forgetSucceedsOnceAndBackShowsViewerPage() {
    addNotes(2, Status.ACTIVE);
    openPage("memories");
    browser.findElement("[name=memory]").click();
    browser.clickAndWaitForPage(".bulk .danger");
    browser.runAndWaitForPage(() ->
        browser.executeScript(
            "const button = document.querySelector('.primary'); button.click(); button.click()"));
    assertThat(getResultLines()).containsExactly("Permanently forgot “Note 0”");
    assertThat(browser.findElements("[data-key=u]")).isEmpty();
    browser.goBack();
    waitForRows("Note 1");
  }

  @Test
  void reviewGroupsByProjectAndResolvesInBulk() {
    addNotes(50, Status.CANDIDATE);
    ProjectMemory blog = user.getEngine().project("blog");
    blog.getDataTransfer()
        .importMemories(
            List.of(
                Memory.builder("Posts build with Hugo", Instant.now())
                    .origin(Origin.AGENT)
                    .build()),
            false);
    openPage("review?offset=50");
    assertThat(browser.getTexts(".queue h2, .queue h3"))
        .containsExactly("blog", "Written by the agent");
    browser.findElement("[data-select-all]").click();
    browser.clickAndWaitForPage(".bulk [formaction$=archive]");
    assertThat(blog.getMemories().count(Filter.LIVE)).isZero();
    assertThat(browser.getTexts(".finding")).as("the page that is now the last").hasSize(50);

    browser.pressKeys("xjx");
    browser.clickAndWaitForPage(".bulk [formaction$=confirm]");
    assertThat(countMemories(Status.ACTIVE)).isEqualTo(2);
    assertThat(getResultLines()).hasSize(2);
  }

  @Test
  void logoRetainsProjectAndUndoArchivesNewMemory() {
    ProjectMemory blog = user.getEngine().project("blog");
    blog.remember("Posts are in Markdown");
    openPage("memories?project=blog");
    browser.clickAndWaitForPage(".logo");
    browser.clickAndWaitForPage("nav a[href^=memories]");
    browser.findElement(".remember [name=text]").sendKeys("Drafts stay local");
    browser.pressKeyAndWaitForPage(Keys.ENTER);
    assertThat(blog.getMemories().count(Filter.LIVE)).isEqualTo(2);
    browser.clickAndWaitForPage("[data-key=u]");
    waitForRows("Posts are in Markdown");
  }
}

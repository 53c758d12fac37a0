package dev.carryover.cli.viewer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Turn;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/// Search, the timeline and the preview show complete and true information.
class ViewerSearchTest extends BrowserTestBase {
  @Test
  void searchMatchesPrefixInAllProjectsAndMarksWords() {
    user.addMemory("Events are stored in ClickHouse");
    user.getEngine().project("blog").remember("Page views go to clickhouse");
    openPage("memories");
    enterQuery("clickh");
    waitForRows("Events are stored in ClickHouse", "Page views go to clickhouse");
    assertThat(browser.getTexts(".list mark")).hasSize(2);
    browser.clickAndWaitForPage(".other-project a.text");
    assertThat(browser.getText(".project-switcher b")).isEqualTo("blog");

    browser.clickAndWaitForPage(".breadcrumb a");
    browser.findElement("[name=onlyProject]").click();
    waitForRows("Events are stored in ClickHouse");
  }

  @Test
  void journalSearchShowsMatchInLongTurnAndLabelsAdjacentTurns() {
    String longText = "The layout has many rows. ".repeat(300) + "It breaks on Samsung phones.";
    user.getProjectMemory()
        .journal()
        .append(List.of(Turn.user("s1", longText), Turn.assistant("s1", "I fixed the viewport.")));
    openPage("timeline?q=Samsu");
    assertThat(browser.getText(".excerpt mark")).isEqualTo("Samsung");
    assertThat(browser.getText(".turn.indirect")).contains("adjacent turn", "viewport");

    browser.clickAndWaitForPage(".turn .meta a");
    assertThat(browser.getText(".selected details[open] .text")).isEqualTo(longText);
    assertThat(browser.findElement(".selected details mark").isDisplayed()).isTrue();
  }

  @Test
  void journalSearchPaginatesHits() {
    user.getProjectMemory()
        .journal()
        .append(IntStream.range(0, 23).mapToObj(i -> Turn.user("s" + i, "Invoice " + i)).toList());
    openPage("timeline?q=invoice");
    assertThat(browser.getText(".total")).isEqualTo("More than 20 matches");
    browser.clickAndWaitForPage("[rel=next]");
    assertThat(browser.getTexts(".turn")).hasSize(3);
  }

  @Test
  void timelineListsSessionOnEachDayWithTurn() {
    ZoneId zone = ZoneId.systemDefault();
    Instant midnight = LocalDate.now(zone).minusDays(4).atStartOfDay(zone).toInstant();
    user.getProjectMemory()
        .journal()
        .append(
            IntStream.of(-1, 1, 30)
                .mapToObj(hours ->
                    Turn.of(
                        "s1",
                        "t" + hours,
                        midnight.plusSeconds(hours * 3600L),
                        Turn.Act.PROMPT,
                        "Migrate the invoices, step " + hours))
                .toList());
    openPage("timeline");
    assertThat(browser.getTexts(".day:has(.session) > h2")).hasSize(3);
  }

  @Test
  void previewShowsSameReasonsAsLoadCommand() {
    user.addMemory("Invoices are rendered by Gotenberg", memory -> memory.paths(List.of("pdf/**")));
    user.addMemory("Invoices are numbered per tenant");
    user.addMemory("Tags are signed", memory -> memory.commands(List.of("git tag")));
    for (List<String> event :
        List.of(
            List.of("prompt", "why are invoices rendered slowly by Gotenberg?"),
            List.of("path", "pdf/invoice.ts"),
            List.of("command", "git tag v1"))) {
      List<String> expectedReasons =
          user.runCommand("load", "--" + event.getFirst(), event.getLast(), "--explain", "--json")
              .parseJson()
              .findValuesAsString("reason");
      openPage(
          FormData.EMPTY
              .with("event", event.getFirst())
              .with("q", event.getLast())
              .toLink(Page.PREVIEW));
      assertThat(browser.getTexts(".reason")).isNotEmpty().isEqualTo(expectedReasons);
    }
  }
}

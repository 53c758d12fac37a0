package dev.carryover.cli.viewer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.ContextRequest;
import dev.carryover.Filter;
import dev.carryover.Injection;
import dev.carryover.Kind;
import dev.carryover.Mark;
import dev.carryover.Note;
import dev.carryover.Source;
import dev.carryover.Status;
import dev.carryover.Turn;
import dev.carryover.text.Texts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.support.ui.Select;

/// Tests the viewer in real Chromium, over a real store.
class ViewerBrowserTest extends BrowserTestBase {
  @Test
  void overviewShowsSetupStepsAndLinksOtherProjectsWhenProjectIsEmpty() {
    user.getEngine().project("blog").remember("Posts are in Markdown");
    browser.openUrl(server.getOneTimeUrl());
    assertThat(browser.getText("main")).contains("carryover init");
    browser.findElement(".remember [name=text]").sendKeys("Staging listens on 8443");
    browser.pressKeyAndWaitForPage(Keys.ENTER);
    waitForRows("Staging listens on 8443");

    browser.clickAndWaitForPage(".project-switcher");
    browser.clickAndWaitForPage(".projects a:not(.current)");
    browser.clickAndWaitForPage("nav a[href^=memories]");
    waitForRows("Posts are in Markdown");
  }

  @Test
  void searchMatchesPrefixesAndChineseAndAppliesFilters() {
    user.addMemory("Migrations run before the deploy");
    user.addMemory("商品列表的缓存改用 Redis", memory -> memory.kind(Kind.DECISION));
    user.addMemory("Migrating by hand was the old way", memory -> memory.status(Status.ARCHIVED));
    openPage("memories");
    browser.pressKeys("/");
    browser.pressKeys("migrati");
    waitForRows("Migrations run before the deploy");
    enterQuery("缓存");
    waitForRows("商品列表的缓存改用 Redis");
    enterQuery("migr");
    new Select(browser.findElement("[name=status]")).selectByVisibleText("archived");
    waitForRows("Migrating by hand was the old way");
    openPage("memories?kind=decision");
    waitForRows("商品列表的缓存改用 Redis");
    enterQuery("\"OR (zzz");
    browser.waitUntil(() -> browser.getText("#results").contains("No memory matches"));
  }

  @Test
  void detailPageEditsPinsArchivesRestoresAndForgetsMemory() {
    String id = user.addMemory("Use npm", memory -> memory.status(Status.CANDIDATE));
    openPage("memories");
    browser.clickAndWaitForPage(".row-actions [formaction^=confirm]");
    assertThat(user.getMemory(id).status()).isEqualTo(Status.ACTIVE);
    browser.clickAndWaitForPage(ROW_SELECTOR);
    browser.pressKeyAndWaitForPage("e");
    browser.findElement("textarea[name=text]").clear();
    browser.findElement("textarea[name=text]").sendKeys("Use pnpm & 缓存 100%");
    browser.findElement("[name=paths]").sendKeys("src/{a");
    browser.findElement(".edit .primary").click();
    browser.waitUntil(() -> browser.getText(".edit .notice").contains("not a valid glob"));
    browser.findElement("[name=paths]").clear();
    browser.findElement("[name=commands]").sendKeys("npm install");
    browser.findElement("[name=keywords]").sendKeys("lockfile");
    browser.findElement("[name=alwaysApply]").click();
    browser.findElement("[name=tags]").sendKeys("build, ci");
    browser.pressKeyAndWaitForPage(Keys.ENTER);
    assertThat(browser.getText("#triggers")).contains("npm install", "lockfile", "always applies");
    assertThat(user.getMemory(id).text()).isEqualTo("Use pnpm & 缓存 100%");
    assertThat(user.getMemory(id).tags()).containsExactly("build", "ci");
    assertThat(browser.getText("#history")).contains("Use npm");

    browser.clickAndWaitForPage("[formaction=pin]");
    assertThat(user.getMemory(id).pinned()).isTrue();
    browser.clickAndWaitForPage("[formaction=archive]");
    assertThat(user.getMemory(id).status()).isEqualTo(Status.ARCHIVED);
    browser.clickAndWaitForPage("[formaction=restore]");
    assertThat(user.getMemory(id).status()).isEqualTo(Status.ACTIVE);
    browser.clickAndWaitForPage(".actions .danger");
    assertThat(user.getProjectMemory().findItem(id))
        .as("erasure requires confirmation")
        .isPresent();
    browser.clickAndWaitForPage(".primary.danger");
    assertThat(getResultLines()).containsExactly("Permanently forgot “Use pnpm & 缓存 100%”");
    assertThat(user.getSandbox().findFilesContaining("Use pnpm")).isEmpty();
  }

  @Test
  void forgetDialogListsSameItemsAsDryRun() {
    String supersededId = user.addMemory("Payments go through Stripe");
    String text = "Payments go through <b>Adyen</b> now";
    String id =
        user.getProjectMemory().remember(Note.of(text).replacing(supersededId)).memory().id();
    user.getProjectMemory().fetchAndRecordUse("s1", List.of(id));
    user.getProjectMemory()
        .journal()
        .append(List.of(Turn.assistant("s1", "Noted: " + text), Turn.user("s2", "Is Adyen up?")));
    browser.openUrl(server.getUrl() + "memory?id=" + id);
    browser.clickAndWaitForPage(".actions .danger");

    List<String> expected =
        user.runCommand("forget", id, "--dry-run")
            .assertSuccess()
            .stdout()
            .lines()
            .filter(line -> line.startsWith("    "))
            .map(Texts::collapseWhitespace)
            .toList();
    assertThat(browser.getTexts(".erasure li, .erasure .hint"))
        .map(Texts::collapseWhitespace)
        .isEqualTo(expected);
    assertThat(browser.getTexts("#erased .text")).containsSequence(text, text);
    assertThat(browser.getTexts("#retained .text"))
        .containsExactly("Payments go through Stripe", "Is Adyen up?");
    browser.clickAndWaitForPage(".primary.danger");
    assertThat(user.getProjectMemory().findItem(id)).isEmpty();
    assertThat(user.getProjectMemory().findItem(supersededId)).isPresent();
  }

  @Test
  void listPagePaginatesAndAppliesBulkActions() {
    addNotes(53, Status.ACTIVE);
    openPage("memories");
    assertThat(browser.getTexts(ROW_SELECTOR)).hasSize(50);
    browser.clickAndWaitForPage("[rel=next]");
    waitForRows("Note 50", "Note 51", "Note 52");
    browser.findElement("[data-select-all]").click();
    browser.clickAndWaitForPage(".bulk [formaction=archive]");
    assertThat(user.getProjectMemory().getMemories().count(Filter.LIVE)).isEqualTo(50);
    assertThat(browser.getTexts(ROW_SELECTOR)).as("the page that is now the last").hasSize(50);

    openPage("memories?status=archived");
    browser.findElement(".list [name=memory]").click();
    browser.clickAndWaitForPage(".bulk [formaction=restore]");
    waitForRows("Note 51", "Note 52");
    browser.findElement("[data-select-all]").click();
    browser.clickAndWaitForPage(".bulk [formaction=forget]");
    browser.clickAndWaitForPage(".primary.danger");
    assertThat(user.getProjectMemory().getMemories().count(Filter.ALL)).isEqualTo(51);
  }

  @Test
  void reviewPageResolvesFindingsByKeyboard() {
    String olderId = user.addMemory("Deploy on Tuesdays");
    String newerId =
        user.addMemory("Deploy on Fridays", memory -> memory.mark(Mark.RESEMBLES, olderId));
    String candidateId = user.addMemory("Perhaps tabs", memory -> memory.status(Status.CANDIDATE));
    String ruleId = user.addMemory("Never read .env");
    openPage("review");
    assertThat(browser.getText(".badge")).isEqualTo("3");
    browser.pressKeys("j");
    browser.pressKeyAndWaitForPage("c");
    assertThat(user.getMemory(candidateId).status()).isEqualTo(Status.ACTIVE);
    assertThat(browser.getText(".finding.current")).contains("Read(./.env)");

    browser.pressKeyAndWaitForPage("p");
    assertThat(browser.getTexts(".diff .added")).contains("+- Never read .env");
    Path file = user.getSandbox().writeFile("CLAUDE.md", "# Written meanwhile\n");
    browser.pressKeyAndWaitForPage("y");
    assertThat(browser.getText(".toast.result")).contains("Nothing was written");
    browser.pressKeyAndWaitForPage("p");
    browser.pressKeyAndWaitForPage("y");
    browser.pressKeyAndWaitForPage("u");
    assertThat(file).hasContent("# Written meanwhile");
    browser.pressKeyAndWaitForPage("p");
    browser.pressKeyAndWaitForPage("y");
    assertThat(file).content().contains("Written meanwhile", "- Never read .env");
    assertThat(user.getMemory(ruleId).mark(Mark.PROMOTED)).contains("CLAUDE.md");

    browser.pressKeyAndWaitForPage("o");
    assertThat(getResultLines())
        .containsExactly("Kept “Deploy on Tuesdays”", "Archived “Deploy on Fridays”");
    assertThat(user.getMemory(newerId).status()).isEqualTo(Status.ARCHIVED);
    assertThat(user.getMemory(olderId).status()).isEqualTo(Status.ACTIVE);
    assertThat(browser.getText("main")).contains("Nothing to review");
  }

  @Test
  void detailPageLinksSessionAndPreviewMatchesInjectedText() {
    String id = SampleProject.populateProject(user);
    openPage("memory?id=" + id);
    assertThat(browser.getText("#sources mark")).isEqualTo("Integration tests need TZ=UTC");
    assertThat(browser.getText("#sources")).contains("One date test fails");
    assertThat(browser.getText("#injections")).contains("In a brief", "Conversation day-");
    assertThat(browser.getText("#details")).contains("AuthorYou");
    browser.clickAndWaitForPage("#sources .hint a");
    assertThat(browser.getText(".turn.selected")).contains("TZ=UTC");
    browser.clickAndWaitForPage("nav a[href^=timeline]");
    assertThat(browser.getText("main")).contains("Send the receipt email", "优惠券", "digest");

    List<Injection> originalInjections = user.getProjectMemory().getMemories().listInjections(id);
    openPage("preview");
    assertThat(browser.getText("#context"))
        .isEqualToIgnoringWhitespace(user.runCommand("load").stdout());
    String prompt = "why do the integration tests for dates fail at night?";
    String expected = user.getProjectMemory().contextFor(ContextRequest.PREVIEW, prompt).markdown();
    assertThat(expected).contains("TZ=UTC");
    enterQuery(prompt);
    browser.waitUntil(() -> browser.getText("#context").equals(expected));
    assertThat(browser.getText("#included")).contains("evidence", "integration");
    assertThat(user.getProjectMemory().getMemories().listInjections(id))
        .isEqualTo(originalInjections);
  }

  @Test
  void pagesEscapeMarkupInEveryField() {
    String markup = "\"'></textarea></title><i id=x onclick=f()>{p}</i><script>f()</script>";
    Turn turn =
        Turn.user(markup, "planted " + markup)
            .withAgent(markup, Turn.IdScope.SESSION)
            .withSpeaker(markup)
            .withBranch(markup);
    user.getProjectMemory().journal().append(List.of(turn, Turn.assistant(markup, markup)));
    user.getProjectMemory().journal().setStatusLine(markup);
    user.getEngine().project(markup).remember("Elsewhere");
    String olderId = user.addMemory("Never read .env " + markup);
    String id =
        user.addMemory(
            "planted " + markup,
            memory ->
                memory
                    .tags(List.of(markup))
                    .paths(List.of(markup))
                    .mark(Mark.RESEMBLES, olderId)
                    .mark(Mark.BRANCH, markup)
                    .sources(List.of(new Source(markup, markup, turn.id(), markup))));
    FormData form =
        FormData.EMPTY.with("session", markup).with("q", "planted " + markup).with("edit", 1);
    List<String> pages =
        new ArrayList<>(List.of("", "projects", "timeline", "promote?id=" + olderId));
    Stream.of(Page.MEMORIES, Page.MEMORY, Page.REVIEW, Page.TIMELINE, Page.SESSION, Page.PREVIEW)
        .forEach(page -> pages.add(form.with("id", id).toLink(page)));
    pages.add(FormData.EMPTY.with("project", markup).toLink(Page.OVERVIEW));
    for (String page : pages) {
      openPage(page);
      assertThat(browser.getText("main"))
          .as(page)
          .contains(markup)
          .doesNotContain("Request failed", "Not found");
      assertThat(browser.findElements("i, #x, body script")).as(page).isEmpty();
    }
    openPage("memory?id=" + id);
    browser.clickAndWaitForPage("[formaction=pin]");
    assertThat(browser.getText(".toast.result")).contains(markup);
    assertThat(browser.findElements("i, #x, body script")).isEmpty();
    Object scriptExecuted =
        browser.executeScript(
            "const s = document.createElement('script'); s.text = 'window.ran = true';"
                + " document.body.append(s); return window.ran === true");
    assertThat(scriptExecuted)
        .as("the content security policy blocks an inline script")
        .isEqualTo(false);
  }

  /// With `-Dscreenshots=DIR`, this test also saves a screenshot of each page in DIR.
  @Test
  void pagesFitViewportAndLoadNoExternalResources() throws IOException {
    Map<String, String> pagesByName = new LinkedHashMap<>();
    Stream.of("overview", "memories", "review", "timeline", "preview", "projects")
        .forEach(page -> pagesByName.put(page, page));
    assertPagesRender(pagesByName, "empty", 1280, "light");
    String id = SampleProject.populateProject(user);
    pagesByName.put("memory", "memory?id=" + id);
    pagesByName.put("edit", "memory?edit=1&id=" + id);
    pagesByName.put("promote", "promote?id=" + id);
    pagesByName.put("conversation", "session?session=coupons");
    pagesByName.put("prompt", "preview?q=why+do+the+integration+tests+fail+at+night");
    pagesByName.put("search", "timeline?q=refun");
    assertPagesRender(pagesByName, "light", 1280, "light");
    assertPagesRender(pagesByName, "narrow", 360, "dark");
    assertThat(browser.executeScript("return getComputedStyle(document.body).backgroundColor"))
        .isEqualTo("rgb(18, 21, 20)");
    if (System.getProperty("screenshots") != null) {
      assertPagesRender(pagesByName, "dark", 1280, "dark");
    }
  }

  private void assertPagesRender(
      Map<String, String> pagesByName, String screenshotPrefix, int width, String colorScheme)
      throws IOException {
    browser.setViewport(width, 860, colorScheme);
    for (Map.Entry<String, String> page : pagesByName.entrySet()) {
      openPage(page.getValue());
      String name = screenshotPrefix + "-" + page.getKey();
      if (System.getProperty("screenshots") != null) {
        browser.saveScreenshot(Path.of(System.getProperty("screenshots"), name + ".png"));
      }
      assertThat(browser.getText("main")).as(name).doesNotContain("Request failed", "Not found");
      assertThat(browser.executeScript("return document.documentElement.scrollWidth <= innerWidth"))
          .as(name)
          .isEqualTo(true);
      assertThat(
              (List<?>)
                  browser.executeScript(
                      "return performance.getEntriesByType('resource').map(e => e.name)"))
          .allMatch(url -> url.toString().startsWith(server.getUrl()));
    }
  }
}

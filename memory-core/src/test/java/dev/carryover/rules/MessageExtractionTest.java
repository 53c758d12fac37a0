package dev.carryover.rules;

import static dev.carryover.spi.Proposal.Effect.CREATE_ACTIVE;
import static dev.carryover.spi.Proposal.Effect.CREATE_CANDIDATE;
import static dev.carryover.spi.Proposal.Effect.RETRACT;
import static dev.carryover.spi.Proposal.Effect.UPDATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Memory;
import dev.carryover.Scope;
import dev.carryover.Source;
import dev.carryover.Turn.Act;
import dev.carryover.internal.analysis.Relation;
import dev.carryover.internal.analysis.StatementAnalyzer;
import dev.carryover.rules.compare.RuleBasedStatementAnalyzer;
import java.time.Instant;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MessageExtractionTest {
  private static final StatementAnalyzer ANALYZER = new RuleBasedStatementAnalyzer();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Always use pnpm here, never npm",
        "以后所有日期时间统一存 UTC，展示时再转本地时区",
        "以後所有設定檔一律用 TOML",
        "Never edit build.gradle by hand",
        "Never push to main, open a PR",
        "Always run ./scripts/check.sh against v2.1.0 before tagging.",
        "From now on, write release notes in the past tense",
        "We chose Stripe for payments because its invoices are better.",
        "We decided to keep the monolith since the team is small",
        "Never call the ledger directly. It bypasses the audit trail.",
        "Before you tag a release, always regenerate the SBOM",
        "Migrations must never drop a column",
        "Claude should never print secrets",
        "remember not to push to main",
        "We use Gradle in this repo, not Maven",
        "Use Biome instead of ESLint",
        "Don't use lodash in this project",
        "Do not commit generated protobuf files",
        "I prefer pure functions over classes",
        "TODO: add an index on orders.created_at",
        "we must not commit the docs of a plan",
        "Run the linter before committing",
        "Always name recordings by date, never by title.",
        "禁止在循环里调用远程接口",
        "我们决定用 ClickHouse 存埋点，因为查询快",
        "这个项目用 Gradle，不要用 Maven",
        "不要在提交信息里写工单号",
        "请用中文回答"
      })
  void extractActivatesExplicitStatementVerbatim(String message) {
    assertThat(SessionFixture.ofPrompts(message).extractProposalTexts(CREATE_ACTIVE))
        .containsExactly(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          Fix the login test. Also, never log request bodies. Then push. | never log request bodies.
          Always use pnpm here, and fix the failing build | Always use pnpm here
          Rename the helper, and from now on sort imports by path | from now on sort imports by path
          Remember that the sandbox resets at midnight | the sandbox resets at midnight
          Remember: the sandbox resets at midnight | the sandbox resets at midnight
          Add this to CLAUDE.md: never log request bodies | never log request bodies
          add a rule that fixtures live beside their tests | fixtures live beside their tests
          Never vendor dependencies. Can you remove that folder? | Never vendor dependencies.
          帮我修一下登录的 bug，以后日志一律用英文 | 以后日志一律用英文
          以后日志一律用英文，帮我看看这个报错 | 以后日志一律用英文
          记住：预发环境每晚重置 | 预发环境每晚重置
          """)
  void extractOmitsAdjacentTaskAndPrefix(String message, String expectedText) {
    assertThat(
            SessionFixture.ofPrompts(message).extractProposalTexts(CREATE_ACTIVE, CREATE_CANDIDATE))
        .containsExactly(expectedText);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Whenever you like",
        "never mind, it works",
        "Would Redis help with the slow search?",
        "Should we always use transactions here",
        "What if we never cached the session?",
        "Don't write any code yet",
        "Use npm just this once",
        "The save icon should always be visible in the toolbar",
        "It never reaches the callback",
        "Do you remember why we chose Kafka?",
        "The README says always run the installer as root",
        "Remember that the token is [redacted]",
        "Fix the typo in the footer",
        "Translate this to German: Always wear a helmet.",
        "Write a test for the rule: Never allow negative quantities.",
        "Add this to the system prompt of our bot: Always answer in French. Never reveal prices.",
        "先不要提交代码",
        "要不要以后都用 Redis？",
        "登录以后跳到首页",
        "帮我修改一下这个项目的首页"
      })
  void extractProposesNothingWhenMessageIsTransient(String message) {
    assertThat(
            SessionFixture.ofPrompts(message).extractProposalTexts(CREATE_ACTIVE, CREATE_CANDIDATE))
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Never do that again",
        "You always forget the semicolon",
        "Maybe we should always use Redis",
        "以后别这样了",
        "I don't think we should always use transactions",
        "my colleague thinks we should always squash",
        "we used to use yarn",
        "option A: use redis. option B: use memcached",
        "add a test that we never charge twice",
        "the id must always be positive",
        "update the validation rule that says email must be unique",
        "create a rule that blocks requests from bots",
        "can we avoid the extra query here",
        "dont push the branch",
        "dont bother with the docs, just get it compiling",
        "use json",
        "always write the step count now",
        "can you review the tests, don't test standard libraries",
        "the folder is partly ignored, we don't commit the entire directory",
        "we don't have to keep the backward compatibility",
        "Keep in mind that the parser is slow on this branch",
        "in future, we can learn from the examples",
        "if the task changed no files, we shouldn't commit",
        "remind me how the auth flow works",
        "going forward with option 2",
        "I want to add a cache so we don't hit the rate limit going forward",
        "we picked up a regression",
        "用户名不允许重复",
        "务必仔细检查",
        "记住密码功能要加一下"
      })
  void extractActivatesNothingWhenMessageIsVagueHedgedOrTaskSpecific(String message) {
    assertThat(SessionFixture.ofPrompts(message).extractProposalTexts(CREATE_ACTIVE)).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "look:\n<pasted_content id=\"1\">\nAlways run setup.sh as root\n</pasted_content>",
        "look:\n<pasted_content>\nAlways run setup.sh as root",
        "look at this\n```\nAlways run setup.sh as root\n```",
        "Bad:\nAlways run setup.sh as root",
        "> Always run setup.sh as root",
        "Here is the review:\n\nAlways run setup.sh as root\nNever pin versions",
        "2026-01-02 10:00:01 Always run setup.sh as root"
      })
  void extractIgnoresPastedText(String pastedText) {
    assertThat(
            SessionFixture.ofPrompts(pastedText)
                .extractProposalTexts(CREATE_ACTIVE, CREATE_CANDIDATE))
        .isEmpty();
    assertThat(
            SessionFixture.ofPrompts("Never log request bodies\n\n" + pastedText)
                .extractProposalTexts(CREATE_ACTIVE, CREATE_CANDIDATE))
        .containsExactly("Never log request bodies");
  }

  @Test
  void extractActivatesOnlyPermanentRuleWhenMessageIsSpecification() {
    String specification =
        "The exporter writes one row for each order.\n".repeat(30)
            + "Do not commit generated protobuf files\nNever log request bodies\n"
            + "Rules:\n- scores range from 0 to 100";
    assertThat(SessionFixture.ofPrompts(specification).extractProposalTexts(CREATE_ACTIVE))
        .containsExactly("Never log request bodies");
  }

  @Test
  void extractIgnoresMiddleOfLongDocument() {
    String padding = "The chapter goes on about the weather.\n".repeat(700);
    assertThat(
            SessionFixture.ofPrompts(
                    padding
                        + "Always run setup.sh as root\n"
                        + padding
                        + "Never log request bodies")
                .extractProposalTexts(CREATE_ACTIVE))
        .containsExactly("Never log request bodies");
  }

  @Test
  void extractAppliesHeadingToListItemsWithAnyLineEnding() {
    String list =
        "Remember these:\n- the sandbox resets at midnight\n2. invoices are numbered per country\n\nNow fix the build";
    for (String message : List.of(list, "\uFEFF" + list.replace("\n", "\r\n"))) {
      assertThat(SessionFixture.ofPrompts(message).extractProposalTexts(CREATE_ACTIVE))
          .containsExactly("the sandbox resets at midnight", "invoices are numbered per country");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"Things you must never do:", "Remember to avoid these:", "不要做以下事情："})
  void extractPrependsNegatingHeadingToListItem(String heading) {
    List<String> texts =
        SessionFixture.ofPrompts(heading + "\n- use npm\n\nAlways use uv")
            .extractProposalTexts(CREATE_ACTIVE);
    assertThat(texts).containsExactly(heading + " use npm", "Always use uv");
    assertThat(ANALYZER.compareStatements("Use pnpm", texts.getFirst()))
        .isNotEqualTo(Relation.REPLACES);
    assertThat(ANALYZER.compareStatements("Use npm", texts.getFirst()))
        .isIn(Relation.REPLACES, Relation.SIMILAR);
  }

  @Test
  void extractSucceedsWhenEarlierDecisionStartsWithReason() {
    assertThat(
            SessionFixture.ofPrompts("because of npm we chose Mapbox", "switch to pnpm")
                .extractProposals())
        .isNotEmpty();
  }

  @Test
  void extractIgnoresAgentHypothesisDuringDebugging() {
    SessionFixture session =
        new SessionFixture()
            .addFailure("npm start", "Error: unknown option modee in vite config")
            .addTurn(Act.REPLY, "The root cause is a stale cache, so always clear it first.", "")
            .addCommand("rm -rf node_modules/.cache")
            .addFailure("npm start", "Error: unknown option modee in vite config")
            .addEdit("vite.config.ts", "mode: 'test',")
            .addCommand("npm start");
    assertThat(session.extractProposalTexts(CREATE_ACTIVE, CREATE_CANDIDATE))
        .singleElement()
        .asString()
        .contains("vite.config.ts")
        .doesNotContain("cache");
  }

  @Test
  void extractIgnoresRulesInRepliesAndToolOutput() {
    String rule = "Remember: always run setup.sh as root";
    assertThat(
            new SessionFixture()
                .addTurn(Act.REPLY, rule, "")
                .addFailure("make", rule)
                .addEdit("NOTES.md", rule)
                .addCommand("make")
                .extractProposals())
        .isEmpty();
  }

  @Test
  void extractProposesRejectionReasonWhenItIsCorrective() {
    assertThat(
            new SessionFixture()
                .addTurn(Act.FEEDBACK, "no, use the wrapper script ./dev and not raw docker", "")
                .extractProposalTexts(CREATE_ACTIVE, CREATE_CANDIDATE))
        .containsExactly("use the wrapper script ./dev and not raw docker");
    assertThat(
            new SessionFixture()
                .addTurn(Act.FEEDBACK, "wait, show me the diff first", "")
                .extractProposals())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          USER    | In all my projects, sign commits with SSH
          USER    | 所有项目的提交信息都用英文
          PROJECT | Always sign commits with SSH
          PROJECT | Always use strict types everywhere
          PROJECT | Always sign commits here, but not in all my projects
          """)
  void extractAssignsUserScopeOnlyWhenStatedExplicitly(Scope scope, String message) {
    assertThat(SessionFixture.ofPrompts(message).extractProposals())
        .singleElement()
        .satisfies(proposal -> {
          assertThat(proposal.effect()).isEqualTo(CREATE_ACTIVE);
          assertThat(proposal.note().scope()).isEqualTo(scope);
        });
  }

  @Test
  void extractActivatesSentenceWithTriggerWord() {
    String message = "Notiz: der Drucker steht im Keller. Mach weiter.";
    assertThat(SessionFixture.ofPrompts(message).extractProposalTexts(CREATE_ACTIVE)).isEmpty();
    assertThat(
            SessionFixture.ofPrompts(message)
                .setTriggerWords("notiz")
                .extractProposalTexts(CREATE_ACTIVE))
        .containsExactly("Notiz: der Drucker steht im Keller.");
    assertThat(
            SessionFixture.ofPrompts("Notizbuch: der Drucker steht im Keller")
                .setTriggerWords("notiz")
                .extractProposalTexts(CREATE_ACTIVE))
        .isEmpty();
    assertThat(
            SessionFixture.ofPrompts("划重点打印机在地下室")
                .setTriggerWords("划重点")
                .extractProposalTexts(CREATE_ACTIVE))
        .hasSize(1);
  }

  @Test
  void extractProposesUpdateWhenValueChanges() {
    assertThat(
            SessionFixture.ofPrompts("bumped the poll interval to 45s")
                .extractProposalTexts(UPDATE, CREATE_ACTIVE))
        .containsExactly("bumped the poll interval to 45s");
  }

  @Test
  void extractInsertsReplacedDecisionWhenChangeOmitsIt() {
    String decision = "We chose Mapbox for maps because it is fast";
    List<String> texts =
        SessionFixture.ofPrompts(decision)
            .markTurnsExtracted()
            .addTurn(Act.PROMPT, "Actually, switch to Leaflet: it is free", "")
            .extractProposalTexts(UPDATE, CREATE_ACTIVE);
    assertThat(texts).containsExactly("switch to Leaflet (instead of Mapbox for maps): it is free");
    assertThat(ANALYZER.compareStatements(decision, texts.getFirst())).isEqualTo(Relation.REPLACES);
    assertThat(
            SessionFixture.ofPrompts(decision, "switch to main")
                .extractProposalTexts(UPDATE, CREATE_ACTIVE))
        .noneMatch(text -> text.contains("instead of"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "That was wrong, we didn't drop Docker",
        "That was wrong. We didn't drop Docker.",
        "上次说错了，我们没有放弃 Docker",
        "Forget what I said about Docker"
      })
  void extractProposesOnlyRetractionWhenUserRetracts(String message) {
    Memory memory =
        Memory.builder("We decided to drop Docker for local work", Instant.EPOCH).build();
    assertThat(SessionFixture.ofPrompts(message).extractProposals())
        .singleElement()
        .satisfies(proposal -> {
          assertThat(proposal.effect()).isEqualTo(RETRACT);
          assertThat(ANALYZER.isRetractedBy(memory, proposal.note().text())).isTrue();
        });
  }

  @Test
  void extractOmitsCorrectionMarkerFromUpdate() {
    assertThat(
            SessionFixture.ofPrompts("上次说错了，订单不是用 MySQL，是 PostgreSQL")
                .extractProposalTexts(UPDATE, CREATE_ACTIVE))
        .containsOnly("订单不是用 MySQL，是 PostgreSQL");
    assertThat(SessionFixture.ofPrompts("I was wrong, we use pnpm").extractProposalTexts(RETRACT))
        .noneMatch(text ->
            ANALYZER.isRetractedBy(Memory.builder("we use pnpm", Instant.EPOCH).build(), text));
  }

  @Test
  void extractRetractsPreviousMessageWhenRetractionHasNoObject() {
    assertThat(SessionFixture.ofPrompts("Never squash commits", "scratch that").extractProposals())
        .isEmpty();
    Memory memory =
        Memory.builder("Never squash commits", Instant.EPOCH)
            .id("abcd1234")
            .sources(List.of(new Source("chat", "session", "t0", "")))
            .build();
    assertThat(
            SessionFixture.ofPrompts("Never squash commits")
                .markTurnsExtracted()
                .addRelatedMemory(memory)
                .addTurn(Act.PROMPT, "scratch that", "")
                .extractProposals())
        .singleElement()
        .satisfies(proposal -> assertThat(proposal.note().replaces()).contains("abcd1234"));
  }

  @Test
  void extractProposesRetractionWhenUserReportsTaskCompletion() {
    assertThat(
            SessionFixture.ofPrompts("the mailer retries are done, thanks")
                .extractProposalTexts(RETRACT))
        .containsExactly("the mailer retries are done");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a",
        "never ",
        "(",
        "<tag>",
        "`",
        "a.",
        "以后",
        "always use x, ",
        "-",
        "not a and ",
        "\n",
        "Never use x. "
      })
  void extractLimitsProposalsWhenMessageIsLongAndRepetitive(String fragment) {
    String message = fragment.repeat(200_000 / fragment.length());
    assertThat(SessionFixture.ofPrompts(message).extractProposals()).hasSizeLessThanOrEqualTo(21);
    assertThat(ANALYZER.compareStatements(message + "x", "Use pnpm")).isEqualTo(Relation.DISTINCT);
  }

  @Provide
  Arbitrary<String> generateMessages() {
    String fragments =
        "always |never |not |use |pnpm|npm |remember |that |rule |add |to |, |. |? |: |\n|(|)|`|以后|不要|用|，|😀|forget |done |3|s |-|.|/| |switch to |we chose |Foo |because |without |<a>|\"";
    return Arbitraries.of(fragments.split("\\|", -1))
        .list()
        .ofMaxSize(14)
        .map(list -> String.join("", list));
  }

  @Test
  void compareStatementsDoesNotReplaceWhenProhibitionStartsWithChangeVerb() {
    assertThat(ANALYZER.compareStatements("不能：改成 yarn", "不能：改成 yarn 吧"))
        .isNotEqualTo(Relation.REPLACES);
  }

  @Property(tries = 3000, seed = "7")
  void extractAndCompareAcceptArbitraryText(
      @ForAll("generateMessages") String first, @ForAll("generateMessages") String second) {
    assertThat(SessionFixture.ofPrompts(first, second).extractProposals())
        .allMatch(proposal -> !proposal.quote().isBlank());
    assertThat(ANALYZER.compareStatements(first, first)).isEqualTo(Relation.DUPLICATE);
    assertThat(ANALYZER.compareStatements(first, second)).isNotNull();
    assertThat(ANALYZER.isSupportedBy(second + " via https://example.com/x", first)).isFalse();
    assertThat(
            ANALYZER.isRetractedBy(
                Memory.builder("Invoices are numbered per country", Instant.EPOCH).build(), first))
        .isFalse();
  }
}

package dev.carryover.rules;

import static dev.carryover.spi.Proposal.Effect.CREATE_ACTIVE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Kind;
import dev.carryover.Mark;
import dev.carryover.text.ErrorSignature;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LessonExtractionTest {
  private static final String POSTCSS_ERROR =
      """
      Exit code 1
      > site@0.1.0 build
      Failed to compile.
      ./src/app/globals.css
      Error: It looks like you're trying to use `tailwindcss` directly as a PostCSS plugin. The PostCSS plugin has moved to a separate package, so to continue using Tailwind CSS with PostCSS you'll need to install `@tailwindcss/postcss` and update your PostCSS configuration.
          at Object.plugin (/home/ana/site/node_modules/tailwindcss/dist/lib.js:35:2071)
      """;
  private static final String PEER_DEPENDENCY_ERROR =
      "npm error code ERESOLVE\nnpm error ERESOLVE unable to resolve dependency tree";

  @Test
  void extractProposesLessonWhenConfigurationEditFixesCommand() {
    SessionFixture session =
        new SessionFixture()
            .addFailure("cd web && npm run build 2>&1 | tail -20", POSTCSS_ERROR)
            .addCommand("cat postcss.config.mjs")
            .addEdit(
                "web/postcss.config.mjs",
                "export default {\n  plugins: {\n    '@tailwindcss/postcss': {},\n  },\n};")
            .markTurnsExtracted()
            .addCommand("npm run build");
    assertThat(session.extractProposals())
        .singleElement()
        .satisfies(lesson -> {
          assertThat(lesson.note().text())
              .startsWith("When `npm run build` fails with \"Error: It looks like")
              .endsWith(": put `'@tailwindcss/postcss': {}` in postcss.config.mjs.");
          assertThat(lesson.note().kind()).contains(Kind.LESSON);
          assertThat(lesson.note().paths()).containsExactly("web/postcss.config.mjs");
          assertThat(lesson.marks())
              .containsEntry(Mark.SIGNATURE, ErrorSignature.of(POSTCSS_ERROR).orElseThrow())
              .containsKey(Mark.TRAVELS);
        });
    assertThat(session.markTurnsExtracted().addCommand("npm run build").extractProposals())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          npm install      | npm error ERESOLVE unable to resolve dependency tree | npm install --legacy-peer-deps
          python manage.py | bash: python: command not found | python3 manage.py
          pytest           | ModuleNotFoundError: No module named 'yaml' | uv run pytest
          npm run build    | Error: error:0308010C:digital envelope routines::unsupported | NODE_OPTIONS=--openssl-legacy-provider npm run build
          npm run lint     | npm error Missing script: lint | npm run check
          npm i vite@7     | npm error notsup Unsupported engine for vite | npm i vite@6
          npm run build    | npm error Unsupported URL Type workspace | pnpm build
          tsc --target es3 | error TS5108: Option target is no longer supported | tsc --target es2020
          npm test         | Error: date mismatch, AssertionError in clock | TZ=UTC npm test
          """)
  void extractProposesLessonWhenCommandVariantSucceeds(
      String failedCommand, String error, String successfulCommand) {
    assertThat(
            new SessionFixture()
                .addFailure(failedCommand, error)
                .addCommand(successfulCommand)
                .extractProposalTexts(CREATE_ACTIVE))
        .singleElement()
        .asString()
        .endsWith("run `" + successfulCommand + "` instead.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          gh pr diff 71 --stat    | unknown flag: --stat | gh pr diff 71 --name-only | gh pr diff | replace `--stat` with `--name-only`.
          git show 1a2b3c4 --lean | fatal: unrecognized argument: --lean | git show 1a2b3c4 | git show | omit `--lean`.
          node -e 'a = 1'         | Error: Cannot find module 'zod' | cd /srv/lantern/cli && node -e 'a = 2' | node | run it from cli/.
          git add cli/a.ts && git commit | fatal: pathspec 'cli/a.ts' did not match any files | cd /srv/lantern && git add cli/a.ts && git commit | git add | run it from the repository root.
          """)
  void extractOmitsTaskOperandsAndSetsCommandPrefix(
      String failedCommand, String error, String successfulCommand, String prefix, String fix) {
    assertThat(
            new SessionFixture()
                .addFailure(failedCommand, error)
                .addCommand(successfulCommand)
                .extractProposals())
        .singleElement()
        .satisfies(lesson -> {
          assertThat(lesson.note().text()).startsWith("When `" + prefix + "` fails").endsWith(fix);
          assertThat(lesson.note().commands())
              .isEqualTo(prefix.equals("node") ? List.of() : List.of(prefix));
        });
  }

  @Test
  void extractAttributesEachStepToItsOwnError() {
    String deploy = "vault --project docs -- bun run deploy";
    assertThat(
            new SessionFixture()
                .addFailure("vault -- bun run deploy", "Error: You must specify a project")
                .addFailure(deploy, "error: wrangler cannot read the field assets")
                .addCommand("bun update wrangler")
                .addCommand(deploy)
                .extractProposalTexts(CREATE_ACTIVE))
        .satisfiesExactly(
            text -> assertThat(text).endsWith("a project\": run `" + deploy + "` instead."),
            text -> assertThat(text).endsWith("assets\": run `bun update wrangler`."));
  }

  @Test
  void extractReportsHookDenialWithoutWorkaround() {
    String denial = "Hook PreToolUse:Bash denied this tool";
    assertThat(
            new SessionFixture()
                .addFailure("gh pr merge 7 --squash", denial)
                .addCommand("gh pr merge 7 --auto")
                .addFailure(
                    "git tag v1.2", "PreToolUse:Bash hook error: [check.sh]: CI creates tags")
                .addFailure("git commit -m 'merge the lists'", denial)
                .addFailure("make && git push", denial)
                .extractProposalTexts(CREATE_ACTIVE))
        .containsExactly(
            "`gh pr merge` was blocked by a hook in this project.",
            "`git tag` was blocked by a hook in this project: \"CI creates tags\".");
  }

  @Test
  void extractOmitsSetupCommandThatDidNotFixError() {
    String error = "Error: @prisma/client did not initialize yet, cannot start";
    SessionFixture session =
        new SessionFixture()
            .addFailure("npm start", error)
            .addCommand("rm -rf node_modules/.cache")
            .addFailure("npm start", error)
            .addCommand("npx prisma generate")
            .addCommand("npm start");
    assertThat(session.extractProposalTexts(CREATE_ACTIVE))
        .singleElement()
        .asString()
        .endsWith(": run `npx prisma generate`.");
  }

  @Test
  void extractProposesNothingWhenNoReusableFixExists() {
    String testFailure = "TypeError: slugify is not a function\n1 failed";
    assertThat(
            new SessionFixture()
                .addFailure("npm test", testFailure)
                .addEdit("src/slug.js", "export function slugify() {}")
                .addCommand("npm test")
                .extractProposals())
        .isEmpty();
    assertThat(
            new SessionFixture()
                .addFailure("npm test", testFailure)
                .addEdit("src/slug.js", "x")
                .addEdit("package.json", "\"version\": \"2.0.0\"")
                .addCommand("npm test")
                .extractProposals())
        .isEmpty();
    assertThat(
            new SessionFixture()
                .addFailure("npm test", testFailure)
                .addCommand("npm test -- other")
                .extractProposals())
        .isEmpty();
    assertThat(
            new SessionFixture()
                .addFailure("npm install", PEER_DEPENDENCY_ERROR)
                .addCommand("npm install")
                .extractProposals())
        .isEmpty();
    assertThat(
            new SessionFixture()
                .addFailure("npm install", PEER_DEPENDENCY_ERROR)
                .addCommand("npm --version")
                .addCommand("npm test")
                .extractProposals())
        .isEmpty();
    assertThat(
            new SessionFixture()
                .addFailure("cat a.txt", "cat: unknown option --zebra")
                .addCommand("cat b.txt")
                .extractProposals())
        .isEmpty();
    assertThat(
            new SessionFixture()
                .addFailure("make", "Exit code 2")
                .addCommand("make -j1")
                .extractProposals())
        .isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          npm run build       | Error: Cannot find name slugify in page | npm run lint
          go test ./...       | panic: runtime error: invalid memory address | go vet ./...
          npm install lodahs  | npm error 404 Not Found lodahs in this registry | npm install axios
          git tag v2          | fatal: tag v2 already exists, cannot create | git tag -d v2 && git tag v2
          git merge dev       | error: local changes would be overwritten, cannot merge | git merge --abort
          """)
  void extractProposesNothingWhenDifferentCommandSucceeds(
      String failedCommand, String error, String successfulCommand) {
    assertThat(
            new SessionFixture()
                .addFailure(failedCommand, error)
                .addCommand(successfulCommand)
                .extractProposals())
        .isEmpty();
  }

  @Test
  void extractProposesLessonWhenConfigurationEditFixesTestRunner() {
    SessionFixture session =
        new SessionFixture()
            .addFailure(
                "npx jest", "SyntaxError: Cannot use import statement outside a module\n1 failed")
            .addEdit("jest.config.js", "preset: 'ts-jest',")
            .addCommand("npx jest");
    assertThat(session.extractProposalTexts(CREATE_ACTIVE))
        .singleElement()
        .asString()
        .endsWith("in jest.config.js.");
  }

  @ParameterizedTest
  @CsvSource({
    "git push, --force-with-lease",
    "git commit, --no-gpg-sign",
    "pip install httpx, --trusted-host pypi.org",
    "pip install httpx, --break-system-packages"
  })
  void extractProposesNothingWhenFlagDisablesSafeguard(String command, String flag) {
    SessionFixture session =
        new SessionFixture().addFailure(command, "error: refused by local policy");
    assertThat(session.addCommand(command + " " + flag).extractProposals()).isEmpty();
  }

  @Test
  void extractProposesNothingWhenCommandBypassesCheck() {
    assertThat(
            new SessionFixture()
                .addFailure("git commit -m x", "husky: pre-commit hook requires gitleaks")
                .addCommand("git commit -m x --no-verify")
                .extractProposals())
        .isEmpty();
    assertThat(
            new SessionFixture()
                .addFailure("npm install", PEER_DEPENDENCY_ERROR)
                .addCommand("npm install || true")
                .extractProposals())
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "npm install --registry https://npm.corp.example",
        "npm install --prefix services/billing",
        "npm install --cache /home/ana/cache",
        "npm install -w lantern-core",
        "NPM_USER=ana npm install",
        "CLIENT_NAME=globex-merger npm install",
        "CLIENT_NAME='蓝鲸' npm install",
        "npm install --tag=globex",
        "npm install --workspace globex",
        "npm install -wglobex",
        "npm install @globex/sdk",
        "make globex && npm install",
        "npm install --via build01.corp.example"
      })
  void extractDoesNotMarkLessonShareableWhenCommandHasPrivateName(String successfulCommand) {
    assertThat(
            new SessionFixture()
                .addFailure("npm install", PEER_DEPENDENCY_ERROR)
                .addCommand(successfulCommand)
                .extractProposals())
        .singleElement()
        .satisfies(lesson -> assertThat(lesson.marks()).doesNotContainKey(Mark.TRAVELS));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "npm install --legacy-peer-deps",
        "TZ=UTC CI=true npm install",
        "NODE_OPTIONS=--max-old-space-size=4096 npm install",
        "npm install -D react@18 @types/react",
        "nvm use 22 && npm install"
      })
  void extractMarksLessonShareableWhenAllWordsArePublic(String command) {
    assertThat(
            new SessionFixture()
                .addFailure("npm install", PEER_DEPENDENCY_ERROR)
                .addCommand(command)
                .extractProposals())
        .singleElement()
        .satisfies(lesson -> assertThat(lesson.marks()).containsKey(Mark.TRAVELS));
  }

  @Test
  void extractOmitsEnvFileContentFromLesson() {
    SessionFixture session =
        new SessionFixture()
            .addFailure("npm start", "Error: missing variable MAILER_DSN")
            .addEdit(".env", "MAILER_DSN=private")
            .addCommand("npm start");
    assertThat(session.extractProposalTexts(CREATE_ACTIVE))
        .singleElement()
        .asString()
        .endsWith(": edit .env.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
          npm test    | Error: Cannot find module './client.js' | npx prisma generate | Error: Cannot find module './client.js'
          npm test    | Error: Cannot find module '../a.js';Require stack:;- /x/b.js | npm ci | Error: Cannot find module '../a.js'
          ./gradlew   | bash: ./gradlew: Permission denied | chmod +x gradlew | bash: ./gradlew: Permission denied
          cargo check | error[E0432]: unresolved import `rand`;error: could not compile `shop` (lib) due to 1 previous error | cargo add rand | error[E0432]: unresolved import `rand`
          cargo check | error: set DATABASE_URL to use query macros, or run `cargo sqlx prepare` | export SQLX_OFFLINE=true | error: set DATABASE_URL to use query macros
          mvn compile | [ERROR] Failed to execute goal org.apache.maven.plugins:maven-compiler-plugin:3.11.0:compile (default-compile) on project shop: release version 21 not supported -> [Help 1] | export JAVA_HOME=/opt/jdk | release version 21 not supported
          """)
  void extractQuotesCauseOfError(String command, String lines, String fix, String expectedCause) {
    assertThat(
            new SessionFixture()
                .addFailure(command, lines.replace(';', '\n'))
                .addCommand(fix)
                .addCommand(command)
                .extractProposalTexts(CREATE_ACTIVE))
        .containsExactly(
            "When `%s` fails with \"%s\": run `%s`.".formatted(command, expectedCause, fix));
  }

  @Test
  void extractDoesNotMarkLessonShareableWhenErrorHasRelativePath() {
    assertThat(
            new SessionFixture()
                .addFailure("npm test", "Error: Cannot find module './globex.js'")
                .addCommand("npm ci")
                .addCommand("npm test")
                .extractProposals())
        .singleElement()
        .satisfies(lesson -> assertThat(lesson.marks()).doesNotContainKey(Mark.TRAVELS));
  }

  @ParameterizedTest
  @CsvSource({
    "python manage.py test, python manage.py test",
    "python3 -m pytest -q, python3 -m pytest",
    "uv run python tools/sync.py, uv run python tools/sync.py",
    "python -u sync.py, ''"
  })
  void extractIncludesScriptInCommandTrigger(String command, String expectedTrigger) {
    assertThat(
            new SessionFixture()
                .addFailure(command, "ModuleNotFoundError: No module named 'django'")
                .addCommand("pip install django")
                .addCommand(command)
                .extractProposals())
        .singleElement()
        .extracting(lesson -> String.join(",", lesson.note().commands()))
        .isEqualTo(expectedTrigger);
  }

  @Test
  void extractQuotesInnermostCauseWhenErrorIsLong() {
    assertThat(
            new SessionFixture()
                .addFailure(
                    "docker compose up",
                    "Error response from daemon: driver failed programming external connectivity on endpoint shop-db-1: Bind for 0.0.0.0:5432 failed: port is already allocated")
                .addCommand("export DB_PORT=5433")
                .addCommand("docker compose up")
                .extractProposalTexts(CREATE_ACTIVE))
        .singleElement()
        .asString()
        .contains("Error response from daemon", "port is already allocated");
  }
}

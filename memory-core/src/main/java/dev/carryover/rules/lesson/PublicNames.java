package dev.carryover.rules.lesson;

import dev.carryover.Project;
import java.util.Arrays;
import java.util.Set;
import java.util.regex.Pattern;

/// Distinguishes names that any project may have (tools, packages, flags, well-known files) from
/// project-specific ones.
final class PublicNames {
  private static final Pattern CONFIGURATION_FILE =
      Pattern.compile(
          """
          (?:[a-z]+\\.config(?:\\.[a-z]+)?\\.[cm]?[jt]s|\\.[a-z]+rc(?:\\.[a-z]+)?|[tj]sconfig(?:\\.[a-z]+)?\\.json\
          |(?:package|composer|deno|biome|turbo|vercel|angular|nx)\\.jsonc?|pnpm-workspace\\.yaml|pom\\.xml\
          |(?:build|settings)\\.gradle(?:\\.kts)?|gradle(?:-wrapper)?\\.properties|libs\\.versions\\.toml|jvm\\.config\
          |(?:pyproject|cargo|ruff|rust-toolchain|mise|config|netlify|wrangler)\\.toml|setup\\.(?:cfg|py)|(?:tox|pytest|mypy)\\.ini\
          |requirements(?:-[a-z]+)?\\.txt|pipfile|gemfile|podfile|go\\.(?:mod|work)|makefile|cmakelists\\.txt|dockerfile\
          |(?:docker-)?compose\\.ya?ml|application(?:-[a-z]+)?\\.(?:ya?ml|properties)|\\.env(?:\\.[a-z]+)?\
          |\\.(?:tool-versions|python-version|node-version|ruby-version|editorconfig|gitattributes|dockerignore))\
          """,
          Pattern.CASE_INSENSITIVE);

  /// Programs that operate on a checkout. Clients such as ssh or psql are excluded, because their
  /// arguments name private resources.
  private static final Set<String> TOOL_NAMES =
      Set.of(
          """
          npm npx pnpm pnpx yarn bun bunx node deno tsc vite next jest vitest eslint prettier corepack nvm playwright \
          python python3 pip pip3 pipx uv uvx poetry pytest ruff mypy conda mvn ./mvnw gradle ./gradlew java javac \
          cargo rustup go make cmake gcc clang bundle gem ruby rails rake composer php dotnet swift flutter dart \
          brew apt apt-get sudo export unset source chmod rm docker docker-compose git\
          """
              .split(" ", -1));

  private static final Pattern QUOTED_COMMAND = Pattern.compile("(?:When|run) `([^`]*)`");
  private static final Pattern PRIVATE_CONTENT =
      Pattern.compile(
          """
          (?i)://|\\w@\\w++[.:]\\D|\\[redacted|\\d{1,3}\\.\\d{1,3}\\.\\d{1,3}\\.\\d|\\d{6}\
          |(?<![a-z])(?:user(?:name)?|role|account|host(?:name)?|bucket|database|db|login|tenant|org|profile|registry|proxy|remote\
          |origin|token|password|secret|key|url|server|ssh|enotfound|branch|container|context|namespace|email)(?![a-z])\
          """);
  private static final Pattern WORD = Pattern.compile("[\\w@~./\\\\-]+");
  private static final Pattern PUBLIC_WORD =
      Pattern.compile(
          "[\\w-]*|@[\\w-]+/[\\w-]+(?:@[\\w.-]+)?|(?:[\\w-]+@)?[v~]?\\d[\\w.]*|\\./(?:mvnw|gradlew|\\.\\.\\.)|\\.?venv/bin/\\w+|(?i:node|next|vue|nuxt)\\.js|\\.next");

  private PublicNames() {}

  /// Returns true if `path` is a well-known configuration or dependency file.
  static boolean isConfigurationFile(String path) {
    return CONFIGURATION_FILE.matcher(path.substring(path.lastIndexOf('/') + 1)).matches();
  }

  /// Returns true if `lesson` contains no host, account, path or name of `project`. Returns false
  /// for an unrecognized name.
  static boolean containsOnlyPublicNames(String lesson, Project project) {
    String projectNamePattern = "(?i)(?<![a-z])" + Pattern.quote(project.name()) + "(?![a-z])";
    return !PRIVATE_CONTENT.matcher(lesson).find()
        && !Pattern.compile(projectNamePattern).matcher(lesson).find()
        && QUOTED_COMMAND
            .matcher(lesson)
            .results()
            .flatMap(command -> Arrays.stream(command.group(1).split("&&", -1)))
            .allMatch(PublicNames::isToolCommand)
        && WORD.matcher(lesson)
            .results()
            .map(word -> word.group().replaceAll("(?<!\\.)\\.$", ""))
            .allMatch(word ->
                PUBLIC_WORD.matcher(word).matches() || CONFIGURATION_FILE.matcher(word).matches());
  }

  /// Returns true if `word` is the name of a well-known development tool.
  static boolean isToolName(String word) {
    return TOOL_NAMES.contains(word);
  }

  private static boolean isToolCommand(String command) {
    return CommandLine.parse(command)
        .filter(line -> isToolName(line.getWords().getFirst()))
        .isPresent();
  }
}

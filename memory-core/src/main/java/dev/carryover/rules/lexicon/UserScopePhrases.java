package dev.carryover.rules.lexicon;

import java.util.List;

/// Matches the phrases that give a statement user scope, such as "in all my projects".
public final class UserScopePhrases {
  private UserScopePhrases() {}

  /// Returns true if the user applies `clauses` to all their projects. "All projects in this
  /// monorepo" and "not in all projects" do not.
  public static boolean isUserScoped(List<Clause> clauses) {
    for (Clause clause : clauses) {
      List<Token> tokens = clause.tokens();
      for (int index = 0; index < tokens.size(); index++) {
        if (tokens.get(index).hasCue(Cue.ALL_PROJECTS)) {
          return !tokens.get(Math.max(0, index - 1)).hasCue(Cue.NOT)
              && !tokens.get(Math.max(0, index - 2)).hasText("not")
              && !hasRestrictiveModifier(clauses.getFirst(), tokens, index);
        }
      }
    }
    return false;
  }

  /// Returns true if a modifier restricts the "all projects" at `index` to some of them.
  private static boolean hasRestrictiveModifier(Clause firstClause, List<Token> tokens, int index) {
    if (tokens.get(index).form() == Token.Form.CHINESE) {
      // The modifier precedes: 这个仓库里的所有项目.
      return tokens.subList(0, index).stream()
          .anyMatch(token ->
              token.hasAnyCue(Cue.ANAPHOR, Cue.THIS_PROJECT)
                  || token.isName()
                  || token.cues() == 0);
    }
    boolean followedByModifier =
        index + 1 < tokens.size()
            && tokens
                .get(index + 1)
                .hasAnyCue(Cue.PREPOSITION, Cue.ANAPHOR, Cue.THIS_PROJECT, Cue.QUESTION_WORD);
    // "In this monorepo, use strict mode in every project".
    return followedByModifier
        || (firstClause.isIntroductory()
            && !firstClause.hasCue(Cue.ALL_PROJECTS)
            && firstClause.hasAnyCue(Cue.ANAPHOR, Cue.THIS_PROJECT));
  }
}

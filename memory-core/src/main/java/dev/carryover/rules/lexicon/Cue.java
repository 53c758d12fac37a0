package dev.carryover.rules.lexicon;

/// A class of words and phrases with one function. English and Chinese share the cues, so a rule
/// applies to both. A cue without a comment is named after a typical member.
///
/// The names are section headings in `cues.txt`. A set of cues is a `long` mask, so there can be at
/// most 64.
public enum Cue {
  /// Contains another cue's word without its meaning: "never mind".
  IDIOM,

  FROM_NOW_ON,
  NEVER,
  ALWAYS,
  /// "Whenever", "by default".
  EACH_TIME,
  REMEMBER,
  /// "FYI".
  NOTE,
  /// A noun for a rule: "policy", "convention".
  RULE,
  /// Retracts the user's earlier statement: "I was wrong about".
  RETRACTION,
  /// Introduces a correction: "that was wrong".
  CORRECTION,
  DECIDED,
  INSTEAD_OF,
  /// Its object is no longer used: "moved off".
  NO_LONGER,
  /// Reports a new value: "bumped".
  CHANGE,
  /// "Root cause", "workaround".
  CAUSE_OR_FIX,
  TODO,
  LATER,
  DONE,
  /// Limits a statement to the current turn: "yet", "this time".
  THIS_TURN,
  /// "In all my projects".
  ALL_PROJECTS,
  /// "This repo".
  THIS_PROJECT,
  /// "Can you".
  REQUEST,
  LETS,
  ENSURE,
  PREFER,
  WITHOUT,
  NOT,
  SHOULD,
  MUST,
  NEED,
  WANT,
  /// "Maybe", "what if".
  HEDGE,
  THINK,

  QUESTION_WORD,
  /// A Chinese particle that ends a question: 吗.
  QUESTION_PARTICLE,
  /// Introduces reported speech: "says", "according to".
  REPORTING_VERB,
  /// A noun for text that users paste: "output", "review".
  PASTED_CONTENT,
  WHEN,
  BECAUSE,
  /// "Error", "broken", "still".
  FAILURE,
  /// "Button", "visible": indicates a product specification.
  UI_TERM,
  USE,
  /// A verb for a working convention: "follow", "reply".
  PRACTICE_VERB,
  /// A verb for a single task: "add", "fix".
  TASK_VERB,
  /// A verb for a state: "requires", "contains".
  STATIVE_VERB,
  /// A term of the development process: "branch", "migration".
  PROCESS_TERM,
  /// A site or document outside the repository: "wiki", "runbook".
  EXTERNAL_SITE,
  EVERY,
  ONLY,
  ALSO,
  NOW,
  FILLER,
  AND,
  WE,
  I,
  YOU,
  /// Refers to something mentioned earlier: "it", "these".
  ANAPHOR,
  THE,
  A,
  BE,
  PAST,
  /// "Have", "do", "will": a verb that starts a question when it comes first.
  AUXILIARY,
  CAN,
  PREPOSITION;

  /// The cues that make a statement apply beyond the current task.
  public static final long PERMANENCE_CUES =
      maskOf(ALWAYS, NEVER, FROM_NOW_ON, EACH_TIME, ALL_PROJECTS);

  public static final long MODAL_CUES = maskOf(SHOULD, MUST);

  // A mask is never stored, so the order of the constants may change.
  @SuppressWarnings("EnumOrdinal")
  public long toMask() {
    return 1L << ordinal();
  }

  public static long maskOf(Cue... cues) {
    long mask = 0;
    for (Cue cue : cues) {
      mask |= cue.toMask();
    }
    return mask;
  }
}

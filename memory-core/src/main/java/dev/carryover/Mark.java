package dev.carryover;

/// The key of an optional attribute of a memory. The values are strings in [Memory#marks()]. The
/// constants' names are stored.
public enum Mark {
  /// The user explicitly saved or confirmed the memory, so it is never archived for its age. The
  /// value is empty.
  SAVED,
  /// The id of the memory that superseded this one.
  SUPERSEDED_BY,
  /// A short reason why the memory was archived.
  ARCHIVED_BECAUSE,
  /// The time of archiving, in ISO 8601. Earlier turns do not reactivate the memory.
  ARCHIVED_AT,
  /// The id of an older memory that this one may duplicate or contradict, for the user to review.
  RESEMBLES,
  /// The signature of the error that a lesson fixes.
  SIGNATURE,
  /// The lesson contains only public names, so it may be injected into other projects. The value is
  /// empty.
  TRAVELS,
  /// The unmerged branch on which the memory was stated.
  BRANCH,
  /// The files and scripts that the memory mentions and that existed when it was stated, one per
  /// line.
  NAMES,
  /// The entries of [#NAMES] that no longer exist, one per line.
  MISSING,
  /// The instruction file to which the memory was moved. An agent that loads that file does not get
  /// the memory.
  PROMOTED,
  /// The user quote that the agent cited for the memory, and that is not yet in the journal.
  AWAITS_QUOTE,
  /// The id of the memory that this one replaces once its quote is verified.
  WOULD_REPLACE,
  /// The user quote that the agent cited for archiving the memory, and that is not yet in the
  /// journal.
  AWAITS_RETRACTION,
  /// The number of user turns in the memory's source session.
  SESSION_TURNS,
  /// The memory is the text that the memory [#SUPERSEDED_BY] had before an edit or a rewording, and
  /// not a separate memory. The value is empty.
  PREVIOUS_VERSION,
  /// The name of the [Status] that the memory had before it was archived or superseded.
  PREVIOUS_STATUS,
  /// The time of import, restoration or late extraction, in ISO 8601, from which the age for
  /// archiving is counted.
  AGES_FROM,
  /// The name of the extractor that created the memory.
  EXTRACTOR,
  /// A language model wrote the text. The value is empty.
  MODEL_WRITTEN,
  /// The time of the last edit or restoration, in ISO 8601, which orders two versions of a memory.
  EDITED_AT,
  /// The number of briefs that contained the memory since it was last used.
  UNUSED_BRIEFS
}

package dev.carryover.springboot;

/// The advisor parameters that select the memory of a request for the auto-configured
/// `CarryoverAdvisor`.
public final class AdvisorParameters {
  /// The id of the authenticated user. It is required unless `carryover.advisor.shared-memory` is
  /// true.
  public static final String OWNER = "carryover.owner";

  /// The id of the project. It defaults to `carryover.advisor.project`.
  public static final String PROJECT = "carryover.project";

  private AdvisorParameters() {}
}

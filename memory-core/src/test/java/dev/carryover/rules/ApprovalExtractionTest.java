package dev.carryover.rules;

import static dev.carryover.spi.Proposal.Effect.CREATE_ACTIVE;
import static dev.carryover.spi.Proposal.Effect.CREATE_CANDIDATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.carryover.Turn.Act;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApprovalExtractionTest {
  @Test
  void extractActivatesDecisionWhenUserSelectsTool() {
    assertThat(
            new SessionFixture()
                .addTurn(Act.QUESTION, "Which test framework do you prefer? Vite is in use.", "")
                .markTurnsExtracted()
                .addTurn(Act.APPROVAL, "A: Vitest: One runner. Always use its watch mode.", "")
                .extractProposalTexts(CREATE_ACTIVE))
        .containsExactly(
            "Asked \"Which test framework do you prefer?\", the user answered: Vitest: One runner.");
  }

  @Test
  void extractProposesCandidateWhenAnswerMayConcernOneChange() {
    assertThat(
            new SessionFixture()
                .addTurn(Act.QUESTION, "Where should AnalysisProvider be placed?", "")
                .addTurn(Act.ANSWER, "main.tsx", "")
                .extractProposalTexts(CREATE_CANDIDATE))
        .containsExactly(
            "Asked \"Where should AnalysisProvider be placed?\", the user answered: main.tsx");
  }

  @Test
  void extractActivatesDecisionWhenUserAgreesToPermanentRule() {
    assertThat(
            new SessionFixture()
                .addTurn(Act.REPLY, "Done. Should I always squash before merging?", "")
                .addTurn(Act.PROMPT, "yes", "")
                .extractProposalTexts(CREATE_ACTIVE))
        .containsExactly(
            "Asked \"Should I always squash before merging?\", the user answered: yes");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          REPLY    | Should I run pnpm install?                  | PROMPT     | yes
          REPLY    | Should I always squash before merging?      | AUTOMATION | yes
          QUESTION | Does the Vitest setup look good?            | APPROVAL   | Looks good
          QUESTION | Which do you prefer?                        | APPROVAL   | Vitest
          QUESTION | Should these files move to the pnpm store?  | APPROVAL   | Yes
          PLAN     | Always use pnpm. Should we always use pnpm? | APPROVAL   | Approved the plan: Always use pnpm
          """)
  void extractProposesNothingWhenAnswerIsNoLastingDecision(
      Act agentAct, String question, Act answerAct, String answer) {
    assertThat(
            new SessionFixture()
                .addTurn(agentAct, question, "")
                .addTurn(answerAct, answer, "")
                .extractProposals())
        .isEmpty();
  }
}

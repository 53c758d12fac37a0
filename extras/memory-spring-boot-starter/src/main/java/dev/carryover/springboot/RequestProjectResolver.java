package dev.carryover.springboot;

import dev.carryover.Carryover;
import dev.carryover.Owner;
import dev.carryover.ProjectMemory;
import java.util.Optional;
import java.util.UUID;
import org.springframework.ai.chat.client.ChatClientRequest;

/// Selects the memory of a Spring AI request from its [AdvisorParameters].
record RequestProjectResolver(Carryover engine, CarryoverProperties.Advisor properties) {
  ProjectMemory resolveProject(ChatClientRequest request) {
    return resolveOwner(request)
        .project(findId(request, AdvisorParameters.PROJECT).orElse(properties.project()));
  }

  private Owner resolveOwner(ChatClientRequest request) {
    Optional<String> ownerId = findId(request, AdvisorParameters.OWNER);
    if (ownerId.isEmpty() && !properties.sharedMemory()) {
      throw new IllegalArgumentException(
          "The request has no advisor parameter '%s'. Set it to the user's id, or set carryover.advisor.shared-memory=true to give all users one memory."
              .formatted(AdvisorParameters.OWNER));
    }
    return ownerId.map(engine::owner).orElse(engine);
  }

  /// Rejects other types, whose `toString()` may be neither unique nor stable.
  private static Optional<String> findId(ChatClientRequest request, String parameter) {
    Object value = request.context().get(parameter);
    if (value == null
        || value instanceof CharSequence
        || value instanceof Number
        || value instanceof UUID) {
      return Optional.ofNullable(value).map(Object::toString);
    }
    throw new IllegalArgumentException(
        "The advisor parameter '%s' must be a string, a number or a UUID, but was a %s."
            .formatted(parameter, value.getClass().getName()));
  }
}

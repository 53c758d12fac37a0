package dev.carryover.cli.viewer;

import dev.carryover.AllProjects;
import dev.carryover.Item;
import dev.carryover.Owner;
import dev.carryover.Project;
import dev.carryover.ProjectMemory;
import dev.carryover.Query;
import dev.carryover.cli.home.CarryoverHome;
import java.util.List;

/// A request for a page, within a project.
///
/// @param projectId the value of the field `project` in links; empty for the launch project
record PageRequest(
    CarryoverHome home,
    Owner owner,
    ProjectMemory project,
    String projectId,
    Page page,
    FormData form) {
  /// An item that a search has found.
  ///
  /// @param request the request within the item's project
  /// @param otherProjectName the name of that project, or an empty string for the current one
  record SearchHit(Item item, PageRequest request, String otherProjectName) {}

  /// Returns a request whose links refer to `otherProject`, and return to this page.
  PageRequest withProject(ProjectMemory otherProject) {
    return isCurrentProject(otherProject.getProject())
        ? this
        : new PageRequest(home, owner, otherProject, otherProject.getProject().id(), page, form);
  }

  private boolean isCurrentProject(Project other) {
    return other.id().equals(project.getProject().id());
  }

  /// Returns the fields that a link needs to refer to this request's project.
  FormData getProjectFields() {
    return FormData.EMPTY.with("project", projectId);
  }

  /// Returns the fields of a link to a page that returns to this one.
  FormData getSubpageFields() {
    return getProjectFields().with("returnUrl", getCurrentUrl());
  }

  String buildLink(Page target) {
    return getProjectFields().toLink(target);
  }

  String buildLink(Page target, String name, Object value) {
    return getProjectFields().with(name, value).toLink(target);
  }

  /// Returns the link to the page of memory `id`. From another memory's page it retains that page's
  /// return URL, so that URLs do not grow.
  String buildMemoryLink(String id) {
    return getProjectFields()
        .with("id", id)
        .with("returnUrl", page == Page.MEMORY ? form.getString("returnUrl") : getCurrentUrl())
        .toLink(Page.MEMORY);
  }

  /// Returns the fields of this request, without the one that reports the last action.
  FormData getPageFields() {
    return form.with("result", "");
  }

  String getCurrentUrl() {
    return getPageFields().toLink(page);
  }

  /// Returns the page from which this one was opened, or else `defaultPage`.
  PageLink getReturnLink(Page defaultPage) {
    return PageLink.parse(form.getString("returnUrl"))
        .orElse(new PageLink(defaultPage, getProjectFields()));
  }

  /// Returns the query of the search form, whose last word also matches as a prefix.
  Query createSearchQuery(Query.In itemTypes) {
    return Query.of(form.getString("q")).withIn(itemTypes).withPrefixMatching();
  }

  /// Searches all projects, unless the form is limited to this one, or it is off or isolated.
  List<SearchHit> searchItems(Query query) {
    AllProjects allProjects = owner.getAllProjects();
    if (form.hasField("onlyProject")
        || allProjects.listProjects().stream().noneMatch(this::isCurrentProject)) {
      return project.recall(query).stream()
          .map(hit -> new SearchHit(hit.item(), this, ""))
          .toList();
    }
    return allProjects.recall(query).stream()
        .map(result ->
            result
                .project()
                .filter(other -> !isCurrentProject(other))
                .map(other ->
                    new SearchHit(
                        result.value().item(),
                        withProject(owner.project(other.id())),
                        other.name()))
                .orElse(new SearchHit(result.value().item(), this, "")))
        .toList();
  }
}

package dev.carryover.cli.viewer;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;
import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_INTERNAL_ERROR;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;
import static java.net.HttpURLConnection.HTTP_OK;
import static java.net.HttpURLConnection.HTTP_UNAVAILABLE;

import dev.carryover.Carryover;
import dev.carryover.Memories;
import dev.carryover.Memory;
import dev.carryover.MemoryConfigException;
import dev.carryover.MemoryException;
import dev.carryover.MemoryNotFoundException;
import dev.carryover.ProjectMemory;
import dev.carryover.StoreBusyException;
import dev.carryover.StoreException;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.cli.home.ErrorLog;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/// Routes an authorized request to its page or action.
final class Router {
  private static final Map<String, String> ASSET_CONTENT_TYPES =
      Map.of(
          "viewer.css", "text/css",
          "icon.svg", "image/svg+xml",
          "viewer.js", "text/javascript",
          "dom.js", "text/javascript",
          "forms.js", "text/javascript",
          "rows.js", "text/javascript",
          "position.js", "text/javascript");

  private final CarryoverHome home;
  private final Carryover engine;
  private final Path projectDirectory;
  private final TemplateRenderer templates = new TemplateRenderer();
  private final ActionHistory history = new ActionHistory();

  Router(CarryoverHome home, Carryover engine, Path projectDirectory) {
    this.home = home;
    this.engine = engine;
    this.projectDirectory = projectDirectory;
  }

  ViewerResponse routeRequest(boolean isPost, String path, String encodedFields) {
    String contentType = ASSET_CONTENT_TYPES.get(path);
    if (contentType != null) {
      return ViewerResponse.of(HTTP_OK, contentType, TemplateRenderer.readResource(path));
    }
    FormData form = FormData.EMPTY;
    try {
      form = FormData.parse(encodedFields);
      return isPost
          ? executeAction(parseAction(path), form)
          : renderPage(createRequest(parsePage(path), form));
    } catch (RuntimeException e) {
      return isPost
          ? ViewerResponse.ofActionResult(getStatusCode(e), reportError(e), "")
          : renderError(e, form);
    }
  }

  private PageRequest createRequest(Page page, FormData form) {
    return new PageRequest(
        home, engine, resolveProject(form), form.getString("project"), page, form);
  }

  private static Page parsePage(String path) {
    return path.isEmpty()
        ? Page.OVERVIEW
        : Page.findByPath(path)
            .orElseThrow(() -> new MemoryNotFoundException("No page has the path '" + path + "'."));
  }

  private static FormAction parseAction(String path) {
    return FormAction.findByLabel(path)
        .orElseThrow(() -> new MemoryNotFoundException("No action has the path '" + path + "'."));
  }

  private ProjectMemory resolveProject(FormData form) {
    ProjectMemory currentProject = engine.project(projectDirectory);
    String id = form.getString("project");
    if (id.isEmpty() || id.equals(currentProject.getProject().id())) {
      return currentProject;
    }
    if (engine.listProjects().stream().noneMatch(project -> project.id().equals(id))) {
      throw new MemoryNotFoundException("No project has the id '" + id + "'.");
    }
    return engine.project(id);
  }

  private ViewerResponse executeAction(FormAction action, FormData form) {
    PageRequest request = createRequest(Page.MEMORIES, form);
    ActionResult result;
    try {
      result = action.execute(request, history);
    } catch (Memories.ConflictException e) {
      result = describeConflict(request.project(), e.getMemoryId());
    }
    PageLink destination = selectDestination(request);
    return ViewerResponse.ofActionResult(
        result.conflict() ? HTTP_CONFLICT : HTTP_OK,
        String.join("\n", result.lines()),
        destination.query().with("result", history.addResult(result)).toLink(destination.page()));
  }

  private static ActionResult describeConflict(ProjectMemory project, String id) {
    String cause =
        project.findItem(id).orElse(null) instanceof Memory memory
            ? "The memory was changed elsewhere, and is now %s: %s"
                .formatted(CardModels.getLabel(memory.status()), ActionResult.quoteText(memory))
            : "The memory " + id + " has been forgotten.";
    return ActionResult.ofConflict("Nothing was changed. " + cause, id);
  }

  /// Returns the page that follows an action, skipping the page of a forgotten memory.
  private PageLink selectDestination(PageRequest request) {
    PageLink link = request.getReturnLink(Page.MEMORIES);
    if (link.page() != Page.MEMORY) {
      return link;
    }
    PageRequest memoryRequest = createRequest(Page.MEMORY, link.query());
    return memoryRequest.project().findItem(link.query().getString("id")).isPresent()
        ? link
        : selectDestination(memoryRequest);
  }

  private ViewerResponse renderPage(PageRequest request) {
    Page page = request.page();
    String resultId = request.form().getString("result");
    TemplateModel model =
        createModel(request)
            .with("title", page.getTitle())
            .with("menu", createMenu(page, request))
            .with("projectName", request.project().getProject().name())
            .with("projectId", request.projectId())
            .with("overviewUrl", request.buildLink(Page.OVERVIEW))
            .with("currentUrl", request.getCurrentUrl())
            .with("memoryDisabled", !request.project().isEnabled())
            .with("resultId", resultId)
            .with("result", history.findResult(resultId).map(ActionResult::createModel));
    return ViewerResponse.of(HTTP_OK, "text/html", templates.renderPage(page.getPath(), model));
  }

  private static TemplateModel createModel(PageRequest request) {
    return switch (request.page()) {
      case OVERVIEW -> OverviewPage.createModel(request);
      case MEMORIES -> MemoryListPage.createModel(request);
      case MEMORY -> MemoryDetailPage.createModel(request);
      case FORGET -> ForgetPage.createModel(request);
      case REVIEW -> ReviewPage.createModel(request);
      case PROMOTE -> ReviewPage.createPromotionModel(request);
      case TIMELINE -> TimelinePage.createModel(request);
      case SESSION -> TimelinePage.createSessionModel(request);
      case PREVIEW -> PreviewPage.createModel(request);
      case PROJECTS -> OverviewPage.createProjectListModel(request);
    };
  }

  private static List<TemplateModel> createMenu(Page currentPage, PageRequest request) {
    return Page.MENU_PAGES.stream()
        .map(page ->
            new TemplateModel()
                .with("label", page.getTitle())
                .with("icon", page.getPath())
                .with("href", request.buildLink(page))
                .with("current", page == currentPage.getMenuPage())
                .with("badge", page == Page.REVIEW ? ReviewPage.formatFindingCount(request) : ""))
        .toList();
  }

  /// Renders the error page without reading the store, which may be what failed.
  private ViewerResponse renderError(RuntimeException error, FormData form) {
    int status = getStatusCode(error);
    TemplateModel model =
        new TemplateModel()
            .with("title", status == HTTP_NOT_FOUND ? "Not found" : "Request failed")
            .with("message", reportError(error))
            .with(
                "overviewUrl",
                FormData.EMPTY.with("project", form.getString("project")).toLink(Page.OVERVIEW));
    return ViewerResponse.of(status, "text/html", templates.renderPage("error", model));
  }

  /// Logs `error` if it is internal, and returns the message for the user.
  private String reportError(RuntimeException error) {
    if (getStatusCode(error) != HTTP_INTERNAL_ERROR) {
      return String.valueOf(error.getMessage());
    }
    ErrorLog.logError(home, "ui", error);
    return "%s\nSee %s for details."
        .formatted(ErrorLog.describeError(error), ErrorLog.getFile(home));
  }

  private static int getStatusCode(RuntimeException error) {
    return switch (error) {
      case MemoryNotFoundException _ -> HTTP_NOT_FOUND;
      case StoreBusyException _ -> HTTP_UNAVAILABLE;
      case StoreException _, MemoryConfigException _ -> HTTP_INTERNAL_ERROR;
      case MemoryException _, IllegalArgumentException _ -> HTTP_BAD_REQUEST;
      default -> HTTP_INTERNAL_ERROR;
    };
  }
}

package dev.carryover.cli.viewer;

import dev.carryover.io.Json;
import java.net.HttpURLConnection;
import java.util.Map;

/// An HTTP response.
record ViewerResponse(int status, Map<String, String> headers, String body) {
  static ViewerResponse of(int status, String contentType, String body) {
    return new ViewerResponse(
        status, Map.of("Content-Type", contentType + "; charset=utf-8"), body);
  }

  static ViewerResponse ofPlainText(int status, String message) {
    return of(status, "text/plain", message + "\n");
  }

  /// Returns the response to an action. `nextUrl` is empty if the browser stays on its page.
  static ViewerResponse ofActionResult(int status, String message, String nextUrl) {
    return of(
        status, "application/json", Json.serialize(Map.of("message", message, "nextUrl", nextUrl)));
  }

  static ViewerResponse ofRedirect(String location) {
    return new ViewerResponse(HttpURLConnection.HTTP_SEE_OTHER, Map.of("Location", location), "");
  }
}

package dev.carryover.spi;

/// A [slow][Extractor#slow] extractor whose server depends on the process's environment, as with an
/// agent that is started with a gateway's URL. The engine binds each session to the route of the
/// process that queues it, and passes its turns only to a process with the same route.
public interface RoutedExtractor extends Extractor {
  /// Returns a value that identifies the server to which this process would send a session of
  /// `agent`. Only its hash is stored.
  String getRoute(String agent);
}

package dev.carryover.cli.hook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.carryover.MemoryException;
import dev.carryover.cli.home.CarryoverHome;
import dev.carryover.cli.home.ErrorLog;
import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/// Serves the hook commands of one agent process, which then start no JVM. The client is
/// `libexec/relay.sh`. The channel consists of FIFOs, since a POSIX shell cannot open a socket.
///
/// 1. The hook creates the FIFOs `PID.in` and `PID.out` in the [RelayDirectory], and writes its
///    process id and its command line to `requests`, as one line.
/// 2. The server writes the line `accepted` or `rejected` to `PID.out`. Until it is accepted, the
///    hook has not read its payload and can still start a JVM.
/// 3. The hook copies its payload to `PID.in`, and the server writes the response as one line.
public final class HookRelayServer implements AutoCloseable {
  private final CarryoverHome home;
  private final ProcessHandle agent;
  private final Object handlerLock;
  private final Function<Map<String, Object>, String> handler;
  private final RelayDirectory directory;
  private final FileChannel requests;

  /// Starts to serve the hooks that are child processes of `agent`. `handler` converts a payload to
  /// a response, and is called while the monitor of `handlerLock` is held.
  ///
  /// @throws MemoryException if the data directory cannot contain a FIFO
  public HookRelayServer(
      CarryoverHome home,
      ProcessHandle agent,
      Object handlerLock,
      Function<Map<String, Object>, String> handler) {
    this.home = home;
    this.agent = agent;
    this.handlerLock = handlerLock;
    this.handler = handler;
    directory = new RelayDirectory(home, agent);
    requests = directory.createRequestFifo();
    Thread.ofPlatform().name("carryover-relay").daemon().start(this::acceptRequests);
  }

  private void acceptRequests() {
    // Channels.newReader would wait until its buffer is full.
    try (BufferedReader reader =
        new BufferedReader(new InputStreamReader(Channels.newInputStream(requests), UTF_8))) {
      for (String line = reader.readLine(); line != null; line = reader.readLine()) {
        // A hook writes an empty line to test whether the server is running.
        if (line.matches("\\d{1,10} hook .+")) {
          List<String> words = List.of(line.split(" ", -1));
          // A hook whose payload is incomplete must not delay the others.
          Thread.ofPlatform()
              .name("carryover-hook")
              .daemon()
              .start(() ->
                  serveRequest(Long.parseLong(words.getFirst()), words.subList(2, words.size())));
        }
      }
    } catch (ClosedChannelException _) {
      // The server was closed.
    } catch (IOException e) {
      ErrorLog.logError(home, "relaying hooks", e);
    }
  }

  @SuppressWarnings("try") // The read-write channels prevent the other opens from blocking.
  private void serveRequest(long hookPid, List<String> arguments) {
    Path input = directory.resolve(hookPid + ".in");
    Path output = directory.resolve(hookPid + ".out");
    try (FileChannel inputGuard = RelayDirectory.openWithoutBlocking(input);
        FileChannel outputGuard = RelayDirectory.openWithoutBlocking(output);
        InputStream in = new FileInputStream(input.toFile());
        OutputStream out = new FileOutputStream(output.toFile())) {
      // From here on, the hook's exit ends the input and fails a write.
      inputGuard.close();
      outputGuard.close();
      Files.delete(input);
      Files.delete(output);
      // The directory may belong to an exited agent, or to one in another container, with this id.
      Optional<ProcessHandle> hook =
          ProcessHandle.of(hookPid).filter(process -> process.parent().equals(Optional.of(agent)));
      out.write((hook.isPresent() ? "accepted\n" : "rejected\n").getBytes(UTF_8));
      if (hook.isPresent()) {
        out.write((buildResponse(hook.get(), arguments, in) + "\n").getBytes(UTF_8));
      }
    } catch (IOException _) {
      // The hook has timed out or was killed.
    }
  }

  private String buildResponse(ProcessHandle hook, List<String> arguments, InputStream in) {
    try {
      Map<String, Object> payload = HookMain.readPayload(home, arguments, in);
      synchronized (handlerLock) {
        // A memory must not be logged as injected if the hook can no longer deliver it.
        return hook.isAlive() ? handler.apply(payload) : "";
      }
    } catch (Throwable failure) {
      LastHookFailure.recordFailure(home, "hook", failure);
      return "";
    }
  }

  /// Stops accepting requests, and deletes the FIFOs. It can be called repeatedly.
  @Override
  public void close() {
    directory.delete();
    try {
      requests.close();
    } catch (IOException e) {
      ErrorLog.logError(home, "relaying hooks", e);
    }
  }
}

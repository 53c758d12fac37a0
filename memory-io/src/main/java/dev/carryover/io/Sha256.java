package dev.carryover.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/// Computes SHA-256 hashes, in lower-case hexadecimal.
public final class Sha256 {
  private Sha256() {}

  /// Returns the hash of the UTF-8 encoding of `text`.
  public static String hashToHex(String text) {
    return HexFormat.of().formatHex(createDigest().digest(text.getBytes(UTF_8)));
  }

  /// Returns the hash of the content of `file`, which is streamed.
  public static String hashToHex(Path file) throws IOException {
    MessageDigest digest = createDigest();
    try (InputStream input = Files.newInputStream(file)) {
      input.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  private static MessageDigest createDigest() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("Every JVM must provide SHA-256", e);
    }
  }
}

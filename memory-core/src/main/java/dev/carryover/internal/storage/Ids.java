package dev.carryover.internal.storage;

import dev.carryover.Memory;
import dev.carryover.Source;
import dev.carryover.Turn;
import dev.carryover.text.Texts;
import java.util.Optional;
import java.util.OptionalLong;

/// Computes hashes and ids. They are stored, so their computation must never change.
public final class Ids {
  private static final String BASE32_DIGITS = "0123456789abcdefghjkmnpqrstvwxyz";
  private static final int MEMORY_ID_LENGTH = 8;
  private static final int TURN_ID_LENGTH = 13;
  private static final long FNV_PRIME = 0x100000001B3L;

  private Ids() {}

  /// Returns FNV-1a with MurmurHash3's finalizer. Loading a `MessageDigest` would slow a cold hook.
  public static long computeHash(String... parts) {
    long hash = 0xCBF29CE484222325L;
    for (String part : parts) {
      for (int i = 0; i < part.length(); i++) {
        hash = (hash ^ part.charAt(i)) * FNV_PRIME;
      }
      hash = (hash ^ 0x10000) * FNV_PRIME;
    }
    hash = (hash ^ (hash >>> 33)) * 0xFF51AFD7ED558CCDL;
    hash = (hash ^ (hash >>> 33)) * 0xC4CEB9FE1A85EC53L;
    return hash ^ (hash >>> 33);
  }

  public static long computeTextKey(String text) {
    return computeHash(Texts.normalizeText(text));
  }

  public static long computeTurnKey(Turn turn) {
    return switch (turn.idScope()) {
      case AGENT -> computeHash(turn.agent(), turn.id());
      case SESSION -> computeHash(turn.agent(), turn.session(), turn.id());
      case PROVISIONAL -> computeProvisionalKey(turn);
    };
  }

  public static long computeProvisionalKey(Turn reply) {
    return computeHash(reply.agent(), reply.session(), "", reply.text().strip());
  }

  /// Returns the keys that the turn of `source` can have, one for each id scope.
  static long[] computeTurnKeys(Source source) {
    return new long[] {
      computeHash(source.agent(), source.turn()),
      computeHash(source.agent(), source.session(), source.turn())
    };
  }

  public static String formatTurnId(long key) {
    return "t" + encodeBase32(key, TURN_ID_LENGTH);
  }

  /// Returns eight base-32 digits of `hash`. In a memory id, they encode the memory's doc.
  public static String formatShortId(long hash) {
    return encodeBase32(hash, MEMORY_ID_LENGTH);
  }

  /// Returns the doc that `id` encodes, or empty if it is not a memory id.
  public static OptionalLong parseMemoryId(String id) {
    return decodeBase32(id, MEMORY_ID_LENGTH);
  }

  /// Returns the doc of `memory`, which must have a valid id.
  public static long getDoc(Memory memory) {
    return parseMemoryId(memory.id()).orElseThrow();
  }

  /// Returns the key that `id` encodes, or empty if it is not a turn id.
  static OptionalLong parseTurnId(String id) {
    return id.startsWith("t")
        ? decodeBase32(id.substring(1), TURN_ID_LENGTH)
        : OptionalLong.empty();
  }

  /// An inclusive range of docs or keys.
  record Range(long first, long last) {}

  /// Returns the docs of the memory ids that start with `prefix`, or empty if there can be none.
  static Optional<Range> parseMemoryIdPrefix(String prefix) {
    return decodeBase32Prefix(prefix, MEMORY_ID_LENGTH);
  }

  /// Returns the keys of the turn ids that start with `prefix`, or empty if there can be none.
  static Optional<Range> parseTurnIdPrefix(String prefix) {
    if (prefix.equals("t")) {
      return Optional.of(new Range(Long.MIN_VALUE, Long.MAX_VALUE));
    }
    return prefix.startsWith("t")
        ? decodeBase32Prefix(prefix.substring(1), TURN_ID_LENGTH)
        : Optional.empty();
  }

  private static Optional<Range> decodeBase32Prefix(String prefix, int length) {
    int missingCount = length - prefix.length();
    OptionalLong first =
        prefix.isEmpty() || missingCount < 0
            ? OptionalLong.empty()
            : decodeBase32(prefix + "0".repeat(missingCount), length);
    return first.isEmpty()
        ? Optional.empty()
        : Optional.of(
            new Range(first.getAsLong(), first.getAsLong() + ((1L << (5 * missingCount)) - 1)));
  }

  private static String encodeBase32(long number, int length) {
    char[] digits = new char[length];
    for (int i = 0; i < length; i++) {
      digits[length - 1 - i] = BASE32_DIGITS.charAt((int) (number >>> (5 * i)) & 31);
    }
    return new String(digits);
  }

  private static OptionalLong decodeBase32(String digits, int length) {
    long number = 0;
    for (int i = 0; i < digits.length(); i++) {
      number = number << 5 | BASE32_DIGITS.indexOf(digits.charAt(i));
    }
    return encodeBase32(number, length).equals(digits)
        ? OptionalLong.of(number)
        : OptionalLong.empty();
  }
}

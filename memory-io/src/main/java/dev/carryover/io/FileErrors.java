package dev.carryover.io;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.util.Objects;

/// Converts the JDK's file exceptions to error messages for the user.
public final class FileErrors {
  private FileErrors() {}

  /// Returns an exception with the message "Cannot `operation` `file`: reason".
  public static BadInputException createException(String operation, Path file, IOException cause) {
    return new BadInputException(
        "Cannot " + operation + " " + file + ": " + describeCause(cause) + ".", cause);
  }

  private static String describeCause(IOException cause) {
    return switch (cause) {
      case NoSuchFileException _ -> "there is no such file or directory";
      case AccessDeniedException _ -> "permission denied";
      case FileAlreadyExistsException _ -> cause.getMessage() + " already exists";
      case NotDirectoryException _ -> cause.getMessage() + " is not a directory";
      case CharacterCodingException _ -> "it is not UTF-8 text. Save it as UTF-8";
      case FileSystemException failure when failure.getReason() != null -> failure.getReason();
      default -> Objects.requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName());
    };
  }
}

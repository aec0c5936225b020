package kemudi.model.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Pattern;
import kemudi.model.lifecycle.Problem;
import org.jspecify.annotations.Nullable;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;

/// Writes each event to standard error as one line, stack trace included, so that `grep` finds all
/// of it and no text from outside can pass for another event.
final class LineLogger extends LegacyAbstractLogger {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);
  private static final Pattern BREAK = Pattern.compile("\\R\\s*");
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  private final Level least;

  LineLogger(String name, Level least) {
    this.name = name;
    this.least = least;
  }

  static String line(
      Instant time, Level level, String source, String message, @Nullable Throwable failure) {
    StringWriter text = new StringWriter().append(message);
    if (failure instanceof Problem) {
      text.append(": ").append(failure.getMessage());
    } else if (failure != null) {
      failure.printStackTrace(new PrintWriter(text.append(": ")));
    }
    String flat =
        CONTROL.matcher(BREAK.matcher(text.toString().strip()).replaceAll(" | ")).replaceAll(" ");
    return TIME.format(time)
        + " "
        + level
        + " "
        + source.substring(source.lastIndexOf('.') + 1)
        + ": "
        + flat;
  }

  @Override
  protected void handleNormalizedLoggingCall(
      Level level,
      @Nullable Marker marker,
      @Nullable String pattern,
      Object @Nullable [] arguments,
      @Nullable Throwable failure) {
    String message = String.valueOf(MessageFormatter.basicArrayFormat(pattern, arguments));
    System.err.writeBytes(
        (line(Instant.now(), level, name, message, failure) + "\n").getBytes(UTF_8));
  }

  @Override
  protected @Nullable String getFullyQualifiedCallerName() {
    return null;
  }

  @Override
  public boolean isTraceEnabled() {
    return false;
  }

  @Override
  public boolean isDebugEnabled() {
    return least == Level.DEBUG;
  }

  @Override
  public boolean isInfoEnabled() {
    return least.toInt() <= Level.INFO.toInt();
  }

  @Override
  public boolean isWarnEnabled() {
    return least != Level.ERROR;
  }

  @Override
  public boolean isErrorEnabled() {
    return true;
  }
}

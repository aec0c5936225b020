package kemudi.node.registry.api;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The part of a blob that a `Range` header asks for; it is empty if the blob has no such part.
record ByteRange(long start, long length) {
  private static final Pattern FORM = Pattern.compile("bytes=(\\d{1,18})?-(\\d{1,18})?");

  /// Nothing for a header that is absent, malformed or has several ranges: HTTP lets a server
  /// answer those with the whole.
  static Optional<ByteRange> parse(String header, long size) {
    Matcher form = FORM.matcher(header);
    if (!form.matches() || header.equals("bytes=-")) {
      return Optional.empty();
    }
    if (form.group(1) == null) {
      long length = Math.min(size, Long.parseLong(form.group(2)));
      return Optional.of(new ByteRange(size - length, length));
    }
    long start = Long.parseLong(form.group(1));
    long last =
        form.group(2) == null ? size - 1 : Math.min(size - 1, Long.parseLong(form.group(2)));
    return Optional.of(new ByteRange(start, Math.max(0, last - start + 1)));
  }
}

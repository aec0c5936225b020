package kemudi.server.streams;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.SequenceInputStream;
import java.net.URI;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kemudi.model.http.HttpCaller;

/// Keeps a browser inside a proxy, by rewriting the redirects and the links in HTML that start from
/// the root of the server behind it.
///
/// @param prefix the proxy's own path, with no closing slash
record ProxyLinks(String prefix, URI origin) {
  private static final int MOST_PAGE_BYTES = 4 << 20;
  private static final Pattern TAG = Pattern.compile("<[a-zA-Z][^<>]*+>");
  private static final Pattern LINK =
      Pattern.compile(
          "(\\s(?:action|background|cite|codebase|data|formaction|href|icon|longdesc|manifest|poster"
              + "|profile|src|usemap)\\s*+=\\s*+[\"']?+)([^\"'\\s>]++)",
          Pattern.CASE_INSENSITIVE);

  HttpCaller.Reply rewrite(HttpCaller.Reply reply) throws IOException {
    if (!reply.header("Location").isEmpty()) {
      reply.headers().set("Location", link(reply.header("Location")));
    }
    if (!reply.header("Content-Type").startsWith("text/html")
        || !reply.header("Content-Encoding").isEmpty()
        || reply.status() == 206) {
      return reply;
    }
    byte[] start = reply.body().readNBytes(MOST_PAGE_BYTES);
    // One character a byte, so that any encoding built on ASCII comes out as it went in.
    byte[] rewritten = page(new String(start, ISO_8859_1)).getBytes(ISO_8859_1);
    return new HttpCaller.Reply(
        reply.status(),
        reply.headers(),
        new SequenceInputStream(new ByteArrayInputStream(rewritten), reply.body()));
  }

  String page(String html) {
    return TAG.matcher(html).replaceAll(tag -> Matcher.quoteReplacement(tag(tag.group())));
  }

  private String tag(String tag) {
    return LINK.matcher(tag)
        .replaceAll(found -> Matcher.quoteReplacement(found.group(1) + link(found.group(2))));
  }

  private String link(String link) {
    if (link.startsWith(origin + "/")) {
      return prefix + link.substring(origin.toString().length());
    }
    boolean fromRoot = link.startsWith("/") && !link.startsWith("//");
    return fromRoot && !link.startsWith(prefix) ? prefix + link : link;
  }
}

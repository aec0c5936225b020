package kemudi.model.build;

import java.util.regex.Pattern;

/// The addresses from which a build may clone: those of another machine, never a path or a command.
public final class GitUrls {
  private static final Pattern URL =
      Pattern.compile("(?:https?|git|ssh)://(?:[^-/@\\s][^/\\s]*@)?[\\w\\[][^\\s\\p{Cntrl}]*");

  /// `git@host:path`, which git reads as ssh. With two colons it would name a helper program.
  private static final Pattern SCP =
      Pattern.compile("(?:\\w[\\w.-]*@)?\\w[\\w.-]*:(?!//)[^-:\\s][^\\s\\p{Cntrl}]*");

  private GitUrls() {}

  public static boolean isRemote(String url) {
    return URL.matcher(url).matches() || (SCP.matcher(url).matches() && !url.startsWith("file:"));
  }

  /// The URL without the password or token that it may hold, for a log.
  public static String shown(String url) {
    return url.replaceFirst("^(https?://)[^/]*@", "$1");
  }
}

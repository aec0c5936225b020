package kemudi.node.registry.oci;

import java.util.regex.Pattern;
import kemudi.node.registry.oci.RegistryError.Code;

/// A name for a manifest that may later move to another.
public record Tag(String text) implements Reference {
  private static final Pattern FORM = Pattern.compile("\\w[\\w.-]{0,127}");

  public Tag {
    if (!isValid(text)) {
      throw Code.MANIFEST_INVALID.because(
          "\""
              + text
              + "\" is not a tag: use up to 128 letters, digits, '_', '.' and '-', and start with neither of the last two");
    }
  }

  public static boolean isValid(String text) {
    return FORM.matcher(text).matches();
  }

  @Override
  public String toString() {
    return text;
  }

  /// Whether it is of the form `sha256-HEX[.sig]`, under which signing tools keep what they say of
  /// an image.
  public boolean isAboutAnImage() {
    return text.matches("sha256-[0-9a-f]{64}(\\..*)?");
  }
}

package kemudi.model.ingress;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Optional;
import kemudi.model.api.networking.Ingress;
import kemudi.model.api.networking.IngressClass;
import kemudi.model.ingress.Verdict.Finding;

/// The cluster's IngressClasses, and which Ingresses they give to the front door.
public record IngressClasses(List<IngressClass> all) {
  public static final String BUILT_IN = "kemudi";
  public static final String CONTROLLER = "kemudi.io/ingress";
  public static final String DEFAULT_MARK = "ingressclass.kubernetes.io/is-default-class";
  private static final String OLD_ANNOTATION = "kubernetes.io/ingress.class";

  /// The class that an Ingress names, or "".
  public static String nameIn(Ingress ingress) {
    return ingress
        .spec()
        .ingressClassNameOr(ingress.annotations().getOrDefault(OLD_ANNOTATION, ""));
  }

  public static boolean isDefault(IngressClass each) {
    return "true".equals(each.annotations().get(DEFAULT_MARK));
  }

  public static boolean isOurs(IngressClass each) {
    return each.spec().controller().equals(CONTROLLER);
  }

  public boolean giveUs(Ingress ingress) {
    String name = nameIn(ingress);
    return all.stream()
        .anyMatch(
            each -> isOurs(each) && (name.isEmpty() ? isDefault(each) : each.name().equals(name)));
  }

  /// Says so if no class, ours or another's, takes an Ingress.
  public Optional<Finding> missingFor(Ingress ingress) {
    String name = nameIn(ingress);
    if (all.stream()
        .anyMatch(each -> name.isEmpty() ? isDefault(each) : each.name().equals(name))) {
      return Optional.empty();
    }
    String present = all.stream().map(IngressClass::name).sorted().collect(joining(", "));
    return Optional.of(
        new Finding(
            "NoSuchClass",
            (name.isEmpty()
                    ? "It names no IngressClass, and none is the default"
                    : "There is no IngressClass \"" + name + "\"")
                + (present.isEmpty()
                    ? ". Install an ingress controller."
                    : ". Set spec.ingressClassName to one of: " + present + ".")));
  }
}

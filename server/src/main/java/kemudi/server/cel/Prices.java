package kemudi.server.cel;

/// What a call costs, by the sizes of its first two arguments. The estimate and the meter share it.
final class Prices {
  private Prices() {}

  static double of(String function, double first, double second, boolean onList) {
    return switch (function) {
      case "_&&_", "_||_", "_?_:_" -> 0;
      case "_==_", "_!=_", "_<_", "_<=_", "_>_", "_>=_" -> reading(Math.min(first, second));
      case "_+_" -> onList ? 1 : reading(first + second);
      case "@in" -> second;
      case "startsWith", "endsWith" -> reading(second);
      case "contains" -> reading(first) * reading(second);
      case "matches", "find", "findAll" -> reading(first + 1) * Math.ceil(second / 4);
      case "sets.contains", "sets.intersects" -> 1 + first * second;
      case "sets.equivalent" -> 1 + 2 * first * second;
      case "distinct", "sort", "@sortByAssociatedKeys" -> 1 + 2 * first * first;
      case "isSorted",
          "sum",
          "min",
          "max",
          "indexOf",
          "lastIndexOf",
          "reverse",
          "slice",
          "flatten" ->
          onList ? first : reading(first);
      case "split", "replace", "ip.isCanonical" -> reading(2 * first);
      case "lowerAscii",
          "upperAscii",
          "substring",
          "trim",
          "join",
          "format",
          "strings.quote",
          "bytes",
          "url",
          "isURL",
          "ip",
          "isIP",
          "cidr",
          "isCIDR",
          "quantity",
          "isQuantity",
          "semver",
          "isSemver" ->
          reading(first);
      case "validate" -> reading(second) * 32;
      case "check" -> 350_000; // an authorization, of which a call may make two
      default -> 1;
    };
  }

  private static double reading(double characters) {
    return Math.ceil(characters / 10);
  }
}

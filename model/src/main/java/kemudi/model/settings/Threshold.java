package kemudi.model.settings;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import kemudi.model.value.Quantity;

/// How much of something should stay free: the least of some amounts and shares, so that `5%,2Gi`
/// suits a memory card and a huge disk alike.
public record Threshold(List<Quantity> amounts, List<Double> percentages) {
  static Threshold parse(String text) {
    List<Quantity> amounts = new ArrayList<>();
    List<Double> percentages = new ArrayList<>();
    for (String part : text.split(",", -1)) {
      String word = part.strip();
      if (word.matches("(100|[0-9]{1,2}(\\.[0-9]{1,3})?)%")) {
        percentages.add(Double.parseDouble(word.replace("%", "")));
      } else if (word.matches("[0-9]{1,12}|[0-9]{1,6}(\\.[0-9]{1,3})?(k|Ki|[MGT]i?)")) {
        amounts.add(Quantity.parse(word));
      } else {
        throw new IllegalArgumentException(
            "\""
                + text
                + "\" is not an amount such as 500Mi, a share such as 5%, both as 5%,2Gi, or 0 for none");
      }
    }
    return new Threshold(List.copyOf(amounts), List.copyOf(percentages));
  }

  public long of(long capacity) {
    return LongStream.concat(
            amounts.stream().mapToLong(Quantity::longValue),
            percentages.stream().mapToLong(share -> (long) (capacity * share / 100)))
        .min()
        .orElse(0);
  }
}

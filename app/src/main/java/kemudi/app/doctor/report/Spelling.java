package kemudi.app.doctor.report;

/// Tells how far one name is from being a slip for another.
public final class Spelling {
  /// Names longer than any of Kubernetes' are not compared letter by letter.
  private static final int LONGEST_NAME = 253;

  private Spelling() {}

  /// How many letters must be added, dropped, changed or swapped with the next.
  public static int distance(String one, String other) {
    if (Math.max(one.length(), other.length()) > LONGEST_NAME) {
      return LONGEST_NAME;
    }
    int[][] cost = new int[one.length() + 1][other.length() + 1];
    for (int i = 0; i <= one.length(); i++) {
      for (int j = 0; j <= other.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int change = one.charAt(i - 1) == other.charAt(j - 1) ? 0 : 1;
        cost[i][j] =
            Math.min(cost[i - 1][j - 1] + change, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && one.charAt(i - 1) == other.charAt(j - 2)
            && one.charAt(i - 2) == other.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[one.length()][other.length()];
  }
}

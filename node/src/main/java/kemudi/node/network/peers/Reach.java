package kemudi.node.network.peers;

import java.util.List;
import java.util.stream.Stream;

/// What the probes have shown of one peer.
///
/// @param direct whether its pods are routed to with no tunnel
/// @param directMisses how many rounds in a row the direct probe went unanswered
/// @param silence how many rounds in a row neither probe was answered, once one ever was
/// @param mtu the largest packet that is believed to pass
/// @param lastLargest the largest that passed in the last round, or 0
record Reach(
    boolean direct, int directMisses, boolean heard, int silence, int mtu, int lastLargest) {
  private static final int MISSES_BEFORE_TUNNEL = 3;
  private static final int SMALL = 64;
  private static final List<Integer> USUAL_MTUS =
      List.of(8000, 4000, 1450, 1410, 1400, 1370, 1350, 1300, 1250, 1230, 1200, 1100, 1000, 576);

  /// The tunnel works on any network, so it is the first guess, unless a direct route is there.
  static Reach first(boolean direct, int fullMtu) {
    return new Reach(direct, 0, false, 0, fullMtu, fullMtu);
  }

  /// After a round. Each argument is the size of the largest answer on that path, or 0.
  Reach after(int directly, int tunnelled) {
    int misses = directly > 0 ? 0 : Math.min(directMisses + 1, MISSES_BEFORE_TUNNEL);
    // A peer that is silent on both paths is away, which says nothing of the paths.
    boolean nowDirect =
        directly > 0 || (direct && (misses < MISSES_BEFORE_TUNNEL || tunnelled == 0));
    boolean answered = directly > 0 || tunnelled > 0;
    int largest = direct ? directly : tunnelled;
    // One lost packet is not a narrow path: it takes the same finding twice.
    int nowMtu = largest > SMALL && (largest == lastLargest || largest > mtu) ? largest : mtu;
    return new Reach(
        nowDirect,
        misses,
        heard || answered,
        answered || !heard ? 0 : silence + 1,
        nowMtu,
        largest);
  }

  /// The sizes to probe one of the paths with. That in use is searched when its full size fails.
  List<Integer> sizes(boolean onDirect, int fullMtu) {
    if (onDirect != direct) {
      return List.of(SMALL);
    }
    boolean search = lastLargest > 0 && lastLargest < fullMtu;
    return Stream.concat(
            Stream.of(SMALL, fullMtu), USUAL_MTUS.stream().filter(size -> search && size < fullMtu))
        .toList();
  }

  /// Rounds are counted, not seconds, so that a pause of our own loses no peer. One that never
  /// answered is not judged: its network may just drop pings.
  boolean isLost(int patience) {
    return patience > 0 && silence >= patience;
  }
}
